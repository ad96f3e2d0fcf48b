# Run it in the configuration's directory and workspace, once the changes are sent and before
# Terraform's next apply. It removes the old objects from the state, and writes import blocks
# for the new ones, which that apply carries out. Run it again if it fails.
set -eu
tf() { "${TERRAFORM:-terraform}" "$@"; }
fail() { printf '%s\n' "$@" >&2; exit 1; }
has() { printf '%s\n' "$addresses" | grep -Fqx -e "$1"; }

state=$(tf state pull)
workspace=$(tf workspace show)
addresses='' missing=''
case $state in *'"instances"'*) addresses=$(tf state list) ;; esac
field() { printf '%s\n' "$state" | tr ',' '\n' | sed -n "s/.*\"$1\": *\"*\([^\"}]*\).*/\1/p" | sed -n 1p; }
marker="# For the state $workspace/$(field lineage)"
serial=$(field serial)

# expect ID ADDRESS [OLD_ADDRESS] notes an object that the plan saw and this state lacks.
expect() {
	has "$2" || has "${3:-$2}" || missing=$2
	case $state in *"$1"*) ;; *) missing=$2 ;; esac
}

# expect_no_resources notes a state that holds more than data sources.
expect_no_resources() {
	if printf '%s\n' "$addresses" | grep -Eqv '^$|(^|\.)data\.'; then missing='which was empty'; fi
}

# stop_unless_expected ends the script if this is not the state that the plan was made from.
# Once Terraform has imported them, new objects can have the addresses and IDs of the old.
stop_unless_expected() {
	if [ -f "$imports" ]; then
		done_at=$(sed -n 's/^# The script has run, from serial //p' "$imports")
		case $marker in "$(head -n 1 "$imports")"*)
			if [ -n "$missing" ] || [ "${done_at:-$serial}" != "$serial" ]; then
				echo "This script has been run already."
				exit 0
			fi ;;
		esac
	fi
	[ -n "$missing" ] || return 0
	fail "Nothing was changed: the state of the workspace '$workspace' is not the one that the plan saw ($missing)." \
		"Select the plan's workspace and backend, and run this again. If it has been run in another" \
		"checkout and Terraform has not applied since, copy $imports from there."
}

# Import blocks that Terraform has carried out would clash with new ones for the same addresses.
delete_finished_imports() {
	for file in r53plan-import-*.tf; do
		[ -f "$file" ] && [ "$(head -n 1 "$file")" = "$marker" ] && grep -q '^  to = ' "$file" || continue
		sed -n 's/^  to = //p' "$file" | grep -Fqvx -e "$addresses" || rm "$file"
	done
}
