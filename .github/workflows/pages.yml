# Publishes the site. In the repository's settings, set Pages to build from GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci --ignore-scripts
      - run: npm run build
      - name: Offer the offline copy beside the site
        run: cp dist/cutpoint.html dist/site/
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/site
      - id: deploy
        uses: actions/deploy-pages@v4
