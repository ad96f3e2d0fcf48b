package tfplan_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// fakeTerraform keeps a state of one address a line, and logs each import's arguments. Its
// call number $FAIL fails. Like the real one, it refuses to remove what it lacks and to
// import what it has, and takes an address with no index for all instances.
const fakeTerraform = `#!/bin/sh
set -e
echo >>calls
[ "$(wc -l <calls)" -ne "$FAIL" ]
remove() {
	grep -Fqx -e "$1" state
	grep -Fvx -e "$1" state | grep -Fv -e "$1[" >rest || true
	mv rest state
}
case "$1 $2" in
"state list") cat state ;;
"state rm") remove "$3" ;;
"state mv") remove "$3" && printf '%s\n' "$4" >>state ;;
*)
	if grep -Fqx -e "$4" state; then exit 1; fi
	printf '%s\n' "$4" >>state
	printf '<%s>' "$@" >>imports
esac
`

// A shell runs scripts against fakeTerraform.
type shell struct {
	t   *testing.T
	dir string
}

func newShell(t *testing.T, state ...string) shell {
	s := shell{t, t.TempDir()}
	for name, content := range map[string]string{"my terraform": fakeTerraform, "state": strings.Join(state, "\n") + "\n", "imports": ""} {
		must(t, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o700))
	}
	return s
}

func (s shell) run(script string, failAt int, env ...string) error {
	cmd := exec.CommandContext(s.t.Context(), "sh", "-c", script, "script", "-var", "a=b c")
	cmd.Dir = s.dir
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TERRAFORM=./my terraform", fmt.Sprint("FAIL=", failAt)}, env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func (s shell) wantState(want ...string) {
	s.t.Helper()
	got := strings.Split(strings.TrimSpace(string(readFile(s.t, s.dir, "state"))), "\n")
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		s.t.Errorf("state (-want +got):\n%s", diff)
	}
}

func TestScriptPassesTextAsItIs(t *testing.T) {
	const name, id = `new["'$(touch x)' \"* é"]`, "a_A 'b' `c` $d \\ \x1b%s\n"
	resources := []resource{destroyed("old", member(id)), created(name, member(id))}
	s := newShell(t, addressOf("old"))
	must(t, s.run(check(t, resources, setsBefore(resources)).Script, 0))
	want := "<import><-var><a=b c><" + addressOf(name) + "><" + zt.ID + "_www.example.com_A_" + id + ">"
	if got := string(readFile(t, s.dir, "imports")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScriptEndsTheSameAfterAnyFailure(t *testing.T) {
	for _, c := range []struct {
		why        string
		resources  []resource
		start, end string
	}{
		{
			why:       "a shifted list",
			resources: []resource{changed("r[0]", www, origin), destroyed("r[1]", origin)},
			start:     "r[0] r[1]", end: "r[0]",
		}, {
			why:       "removing the address with no index takes the instances that stay",
			resources: []resource{destroyed("r", www), created("r[0]", www), kept("r[1]", origin)},
			start:     "r r[1]", end: "r[0] r[1]",
		}, {
			why:       "an instance that Terraform is to destroy stays in the state",
			resources: []resource{created("r", www), destroyed("r[0]", www), destroyed("r[1]", origin)},
			start:     "r[0] r[1]", end: "r r[1]",
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			script := check(t, c.resources, setsBefore(c.resources)).Script
			for failAt := 1; failAt <= 6; failAt++ {
				s := newShell(t, addressesOf(strings.Fields(c.start))...)
				if s.run(script, failAt) == nil {
					s.wantState(addressesOf(strings.Fields(c.end))...)
				}
				for range 2 {
					must(t, s.run(script, 0))
					s.wantState(addressesOf(strings.Fields(c.end))...)
				}
			}
		})
	}
}

func TestScriptMakesThePlansMoves(t *testing.T) {
	plan, listings := recorded(t, "risky/moved-module")
	report, err := plan.Check(listings)
	must(t, err)
	in := func(module string) []string {
		return []string{module + ".aws_route53_record.other", module + ".aws_route53_record.www[0]", module + ".aws_route53_record.www[1]", module + ".terraform_data.kept"}
	}
	s := newShell(t, in("module.old")...)
	for range 2 {
		must(t, s.run(report.Script, 0))
		s.wantState(in("module.new")...)
	}
}

func TestScriptAsksForASensitiveIDBeforeItStarts(t *testing.T) {
	resources := []resource{destroyed("old", www), sensitive(created("new", www), "zone_id")}
	script := check(t, resources, setsBefore(resources)).Script
	s := newShell(t, addressOf("old"))
	wantError(t, s.run(script, 0), "Set R53PLAN_IMPORT_ID_1 to the import ID of aws_route53_record.new")
	s.wantState(addressOf("old"))
	must(t, s.run(script, 0, "R53PLAN_IMPORT_ID_1=the ID"))
	if got := string(readFile(t, s.dir, "imports")); !strings.HasSuffix(got, "<the ID>") {
		t.Error(got)
	}
}
