// Package script writes the shell script that brings a Terraform state into line.
package script

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
)

// Start is the first lines of every script.
const Start = `#!/bin/sh
# Brings Terraform's state into line with the record sets that were changed outside it.
`

const header = Start + `# Run it in the configuration's directory, once they are sent and before Terraform's next
# apply. Run it again if it fails. Its arguments, such as -var-file, go to each import.
set -eu
tf() { "${TERRAFORM:-terraform}" "$@"; }
has() { printf '%s\n' "$state" | grep -Fqx -e "$1"; }
`

// Write returns the script that removes addresses from the state and then imports the
// values after of some changes. It returns "" if there are neither.
func Write(plan *planjson.Plan, remove []string, imports []*planjson.Change) string {
	if len(remove)+len(imports) == 0 {
		return ""
	}
	var secretChecks, moveLines, removeLines, importLines []string
	for _, c := range plan.Changes {
		if isMovable(c) {
			moveLines = append(moveLines, fmt.Sprintf("if has %s && ! has %s; then tf state mv %[1]s %[2]s; fi", quote(c.MovedFrom), quote(c.Address)))
		}
	}
	for _, address := range remove {
		removeLines = append(removeLines, fmt.Sprintf("if has %s; then tf state rm %[1]s; fi", quote(address)))
	}
	for _, c := range imports {
		id := quote(provider.ImportID(c.After))
		if provider.HasSecretKey(c.After) || provider.HasSecretZone(c.After) {
			variable := fmt.Sprint("R53PLAN_IMPORT_ID_", len(secretChecks)+1)
			hint := quote("Set " + variable + " to the import ID of " + c.Address + ", which is sensitive: ZONEID_NAME_TYPE or ZONEID_NAME_TYPE_SETID, spelt as in the configuration.")
			secretChecks = append(secretChecks, fmt.Sprintf(`[ -n "${%s:-}" ] || { printf '%%s\n' %s >&2; exit 1; }`, variable, hint))
			id = `"$` + variable + `"`
		}
		importLines = append(importLines, fmt.Sprintf(`has %s || tf import "$@" %[1]s %s`, quote(c.Address), id))
	}
	return header +
		section("", secretChecks) +
		section("# An import could take the place that a move needs, so the plan's moves come first.\nstate=$(tf state list)\n", moveLines) +
		section("state=$(tf state list)\n", removeLines) +
		section("state=$(tf state list) || state= # there may be no state yet\n", importLines)
}

// isMovable reports whether a change has a move that "state mv" can make. That takes
// deposed objects along, and cannot change a resource's type.
func isMovable(c *planjson.Change) bool {
	return c.MovedFrom != "" && strings.Contains("."+c.MovedFrom, "."+c.Type+".")
}

func section(start string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n" + start + strings.Join(lines, "\n") + "\n"
}

// quote returns s as one word for the shell, in text that is safe for a terminal.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('\'')
	for _, r := range s {
		switch {
		case r == '\'':
			b.WriteString(`'\''`)
		case r == '\n' || strconv.IsPrint(r): // $(…) would drop a newline
			b.WriteRune(r)
		default:
			b.WriteString(`'"$(printf '`)
			for _, c := range []byte(string(r)) {
				fmt.Fprintf(&b, `\%03o`, c)
			}
			b.WriteString(`')"'`)
		}
	}
	b.WriteByte('\'')
	return b.String()
}
