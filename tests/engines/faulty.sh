# A GTP engine that accepts everything, and then fails at its first move in the way that $1 names.
# It has a child, and adds both process numbers to the file `pids` in its folder.

sleep 600 >/dev/null 2>&1 &
echo $$ $! >>pids

while read -r command _; do
    case $command-$1 in
    genmove-crash) echo "out of cheese" >&2 && exit 3 ;;
    genmove-illegal) printf '= a1\n\n' ;;
    genmove-refuse) printf '? no\n\n' ;;
    genmove-resign) printf '= resign\n\n' ;;
    genmove-flood) cat /dev/zero ;;
    genmove-chatter) yes thinking ;;
    genmove-stall) echo >>thinking && sleep 600 ;;
    *-mute) ;;
    *) printf '=\n\n' ;;
    esac
done
