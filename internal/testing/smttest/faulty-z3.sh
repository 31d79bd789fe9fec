#!/bin/sh
# Stands in for a Z3 that starts well and then fails a query in the way that
# $FAULT names. It adds its process ids to the file $PIDS.
echo $$ >>"$PIDS"
while read -r line; do
	case $line in
	'(get-info :version)') echo '(:version "0.0")' ;;
	'(get-info :reason-unknown)') echo '(:reason-unknown "incomplete")' ;;
	'(get-unsat-core)') if [ $FAULT = always-unsat ]; then echo '()'; else echo '(n0 n999)'; fi ;;
	'(echo "'*) echo "$line" | cut -d '"' -f 2 ;;
	'(check-sat'*)
		case $FAULT in
		crash) kill -SEGV $$ ;;
		exit-after-unsat) echo unsat && exit ;;
		error-before-unsat) printf '(error "line 3 column 1: unknown constant")\nunsat\n' ;;
		unsupported) printf 'unsupported\nunsat\n' ;;
		warning) echo 'WARNING: something is off' >&2 && echo unsat ;;
		two-answers) printf 'unsat\nsat\n' ;;
		foreign-core | always-unsat) echo unsat ;;
		unknown) echo unknown ;;
		hang) echo waiting >"$PIDS.waiting" && exec sleep 600 ;;
		child-hangs) sleep 600 & echo $! >>"$PIDS" && echo waiting >"$PIDS.waiting" && wait ;;
		esac
		;;
	esac
done
