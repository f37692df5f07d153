#!/usr/bin/env bash
# Lints the review page's script and style, and tests the page in headless Chromium.
# Usage: check-page.sh [PROGRAM], which is target/debug/negaply by default. It needs Node.js and apt.
set -euo pipefail
program=$(realpath "${1:-$(dirname "$0")/../target/debug/negaply}")
cd "$(dirname "$0")/.."

if [[ -z ${CHROMIUM:-} ]] && ! command -v chromium >/dev/null; then
  sudo=$( ((EUID == 0)) || echo sudo)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq --no-install-recommends chromium
fi
npm ci --prefix tests/page --no-audit --no-fund --silent
tests/page/node_modules/.bin/biome ci --error-on-warnings
CHROMIUM=${CHROMIUM:-$(command -v chromium)} NEGAPLY=$program node --test tests/page/page.test.js
