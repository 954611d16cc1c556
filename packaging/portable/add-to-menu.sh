#!/bin/sh
# Add this folder's knnlab to the user's own applications menu. Run it again if the folder moves.
set -eu
folder=$(cd "$(dirname "$0")" && pwd)
entry=${XDG_DATA_HOME:-$HOME/.local/share}/applications/knnlab.desktop
mkdir -p "$(dirname "$entry")"
{
    grep -v -e '^Exec=' -e '^Icon=' "$folder/knnlab.desktop"
    printf 'Exec="%s/knnlab" %%f\nIcon=%s/knnlab.png\n' "$folder" "$folder"
} > "$entry"
echo "$entry"
