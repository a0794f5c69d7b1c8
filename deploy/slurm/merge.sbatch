#!/bin/sh
# Adds a campaign to a lasting one, and writes its reports. Arguments: the two folders.
#SBATCH --job-name=heir-fuzz-merge
set -eu
"${HEIR_FUZZ:-heir-fuzz}" merge "$1" --out "$2"
"${HEIR_FUZZ:-heir-fuzz}" report "$2" --junit "$2/findings.xml" --markdown "$2/summary.md"
