#!/usr/bin/env bash
set -euo pipefail
python -m pip install --constraint "$TEXTKIN_HOME/constraints.txt" --editable "$TEXTKIN_HOME"
