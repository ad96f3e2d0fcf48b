// Package script writes the shell script that brings a Terraform state into line.
package script

import (
	"crypto/sha256"
	_ "embed" // for the header
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/internal/text"
)

const (
	start = "#!/bin/sh\n# Brings Terraform's state into line with the record sets that were changed outside it.\n"
	// zonesLine lists digests, because a zone's ID may be sensitive.
	zonesLine = "# Zones:"
)

//go:embed header.sh
var header string

func digest(s string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(s))) }

// CheckOverwrite returns an error unless a file's content is empty, or a script for no other
// zones than some given ones.
func CheckOverwrite(old string, zoneIDs []string) error {
	if old == "" {
		return nil
	}
	rest, isScript := strings.CutPrefix(old, start)
	if !isScript {
		return errors.New("it is not a state script")
	}
	line, _, _ := strings.Cut(rest, "\n")
	zones, namesZones := strings.CutPrefix(line, zonesLine)
	isOther := func(zone string) bool {
		return !slices.ContainsFunc(zoneIDs, func(id string) bool { return digest(id) == zone })
	}
	if !namesZones || slices.ContainsFunc(strings.Fields(zones), isOther) {
		return errors.New("it is a state script that may be for another zone; give this one another name, or delete that one if it has been run")
	}
	return nil
}

// A writer builds one script.
type writer struct {
	plan    *planjson.Plan
	zoneIDs []string
	// variables has, by zone ID, an environment variable with a sensitive import ID in that zone.
	variables map[string]string
}

// Write returns the script for some zones, which removes objects from the state and writes
// import blocks for the values after of some changes. It returns "" if there are neither.
func Write(plan *planjson.Plan, zoneIDs []string, remove, imports []*planjson.Change) string {
	if len(remove)+len(imports) == 0 {
		return ""
	}
	w := &writer{plan, zoneIDs, map[string]string{}}
	variableChecks, blocks := w.importBlocks(imports)
	expectations := w.expectations(remove)
	zones := zonesLine
	for _, id := range zoneIDs {
		zones += " " + digest(id)
	}

	sections := [][]string{
		{"imports=r53plan-import-" + digest(plan.Timestamp+zones+strings.Join(slices.Concat(expectations, blocks), "\n")) + ".tf"},
		variableChecks,
		append(expectations, "stop_unless_expected", "delete_finished_imports"),
		slices.Concat([]string{`printf '%s\n' "$marker" "# Delete this file once Terraform has applied it." >"$imports"`}, blocks),
		w.moves(),
		removal(remove),
		{`printf '\n# The script has run, from serial %s\n' "$serial" >>"$imports"`, `echo "Now let Terraform plan and apply, and then delete $imports."`},
	}
	script := start + zones + "\n" + header
	for _, lines := range sections {
		if len(lines) > 0 {
			script += "\n" + strings.Join(lines, "\n") + "\n"
		}
	}
	return script
}

// importBlocks returns the commands that append the blocks to the file, and those that
// first check for the sensitive IDs in the environment.
func (w *writer) importBlocks(imports []*planjson.Change) (variableChecks, commands []string) {
	for _, c := range imports {
		id := text.ShellQuote("  id = " + provider.QuoteHCL(provider.ImportID(c.After)))
		if provider.HasSecretKey(c.After) || provider.HasSecretZone(c.After) {
			variable := fmt.Sprint("R53PLAN_IMPORT_ID_", len(variableChecks)+1)
			hint := "Set " + variable + " to the import ID of " + c.Address + ", which is sensitive: ZONEID_name_TYPE or ZONEID_name_TYPE_SETID, " +
				"with the name as in the configuration, but in lower case and without a trailing dot."
			variableChecks = append(variableChecks, fmt.Sprintf(`[ -n "${%s:-}" ] || fail %s`, variable, text.ShellQuote(hint)))
			w.variables[provider.ZoneID(c.After)] = variable
			id = `"  id = \"$(printf '%s' "$` + variable + `" | sed 's/[\\"]/\\&/g; s/\([$%]\){/\1\1{/g')\""`
		}
		lines := []string{"''", "'import {'", text.ShellQuote("  to = " + c.Address), id}
		if !provider.TerraformBefore(w.plan, "1.7") { // so that the file imports nothing in another workspace
			lines = append(lines, "''", `"  for_each = toset(terraform.workspace == \"$workspace\" ? [\"here\"] : [])"`)
		}
		commands = append(commands, `printf '%s\n' `+strings.Join(append(lines, "'}'"), " \\\n\t")+` >>"$imports"`)
	}
	return variableChecks, commands
}

// expectations returns the commands that tell the plan's state from another: by the objects
// to remove or, if there are none, by a few that no other script of the plan removes.
func (w *writer) expectations(remove []*planjson.Change) []string {
	const few = 3
	var records, others []*planjson.Change
	for _, c := range w.plan.Changes {
		switch {
		case !c.InState:
		case c.Before == nil:
			others = append(others, c)
		case c.Action == planjson.Keep || slices.Contains(w.zoneIDs, provider.ZoneID(c.Before)):
			records = append(records, c)
		}
	}
	expected := remove
	if len(expected) == 0 {
		expected = slices.Concat(records, others)
		expected = expected[:min(len(expected), few)]
	}
	if !slices.ContainsFunc(w.plan.Changes, func(c *planjson.Change) bool { return c.InState }) {
		return []string{"expect_no_resources"}
	}
	var commands []string
	for _, c := range expected {
		command := "expect " + w.idInState(c) + " " + text.ShellQuote(c.Address)
		if c.MovedFrom != "" {
			command += " " + text.ShellQuote(c.MovedFrom)
		}
		commands = append(commands, command)
	}
	return commands
}

// idInState returns a shell word for text that the state's JSON has if it holds an object:
// its ID or, if that is sensitive, as much as can be told without showing it.
func (w *writer) idInState(c *planjson.Change) string {
	id := c.ID
	if a := c.Before; a != nil {
		if variable := w.variables[provider.ZoneID(a)]; variable != "" {
			return `"${` + variable + `%%_*}_"`
		}
		if !provider.HasSecretKey(a) && !provider.HasSecretZone(a) {
			id = a.ID
		}
	}
	if id == "" {
		return "''"
	}
	quoted, _ := json.Marshal(id) // which cannot fail for a string
	return text.ShellQuote(string(quoted))
}

// moves carries out the plan's moved blocks, because "state rm" and the imports go by the new addresses.
func (w *writer) moves() []string {
	var commands []string
	for _, c := range w.plan.Changes {
		if c.NeedsStateMove() {
			commands = append(commands, fmt.Sprintf("if has %s && ! has %s; then tf state mv %[1]s %[2]s; fi", text.ShellQuote(c.MovedFrom), text.ShellQuote(c.Address)))
		}
	}
	return commands
}

// removal is one command, so that a state has either all of the old objects or none.
func removal(remove []*planjson.Change) []string {
	var addresses []string
	for _, c := range remove {
		addresses = append(addresses, text.ShellQuote(c.Address))
	}
	if len(addresses) == 0 {
		return nil
	}
	return []string{"tf state rm " + strings.Join(slices.Compact(addresses), " \\\n\t")}
}
