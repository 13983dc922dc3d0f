#!/bin/bash
# A slice of tests/races: too short to insist that every race meets its rarest outcome.
exec "$(dirname "$0")/../races/run" --rounds 10000 --patience 0 tier2 tier4
