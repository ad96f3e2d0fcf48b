package tfplan_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset/tfplan"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// fakeTerraform keeps a state of one address a line, and the IDs of its objects. Its call
// number $FAIL fails. Like the real one, it takes an address with no index for all instances,
// and cannot list a state that does not exist.
const fakeTerraform = `#!/bin/sh
set -e
echo >>calls
[ "$(wc -l <calls)" -ne "$FAIL" ]
remove() {
	grep -Fvx -e "$1" state | grep -Fv -e "$1[" >rest || true
	mv rest state
}
case "$1 $2" in
"workspace show") echo "${WORKSPACE:-default}" ;;
"state pull") if grep -q . state; then printf '{"serial":%s,"lineage": "%s",\n"instances": %s}\n' "${SERIAL:-1}" "${WORKSPACE:-}1" "$(cat ids)"; elif [ -s ids ]; then printf '{"lineage": "%s"}\n' "${WORKSPACE:-}1"; fi ;;
"state list") grep . state ;;
"state rm") shift 2; for address; do remove "$address"; done ;;
"state mv") grep -Fqx -e "$3" state && remove "$3" && printf '%s\n' "$4" >>state ;;
*) exit 1
esac
`

// A shell runs scripts against fakeTerraform.
type shell struct {
	t   *testing.T
	dir string
}

// newShell starts with the state that some resources have before their changes.
func newShell(t *testing.T, resources ...resource) shell {
	var state, ids []string
	for _, r := range resources {
		if r.before != nil {
			state, ids = append(state, addressOf(r.name)), append(ids, r.values(r.before)["id"].(string))
		}
	}
	return shellWith(t, state, ids)
}

func shellWith(t *testing.T, state, ids []string) shell {
	s := shell{t, t.TempDir()}
	s.write("my terraform", fakeTerraform)
	s.write("state", strings.Join(state, "\n")+"\n")
	s.write("ids", string(encode(t, ids)))
	return s
}

func (s shell) write(name, content string) {
	must(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o700))
}

// blocks returns the text of the files of import blocks.
func (s shell) blocks() (text string) {
	files, err := filepath.Glob(filepath.Join(s.dir, "*.tf"))
	must(s.t, err)
	for _, file := range files {
		text += string(readFile(s.t, file))
	}
	return text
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

// wantState expects some addresses, each once, in the state and the import blocks together.
func (s shell) wantState(want ...string) {
	s.t.Helper()
	got := strings.Fields(string(readFile(s.t, s.dir, "state")))
	for line := range strings.Lines(s.blocks()) {
		if address, ok := strings.CutPrefix(line, "  to = "); ok {
			got = append(got, strings.TrimSpace(address))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		s.t.Errorf("state (-want +got):\n%s", diff)
	}
}

func scriptOf(t tb, resources ...resource) string {
	return check(t, resources, setsBefore(resources)).Script
}

func TestScriptPassesTextAsItIs(t *testing.T) {
	const name, id = `new["'$(touch x)' \"* é"]`, "a_A 'b' `c` ${d} \\ \"%s\n"
	resources := []resource{destroyed("old", member(id)), created(name, member(id))}
	s := newShell(t, resources...)
	must(t, s.run(scriptOf(t, resources...), 0))
	want := "import {\n  to = " + addressOf(name) + "\n  id = \"" + zt.ID + "_www.example.com_A_a_A 'b' `c` " + `$${d} \\ \"%s\n"` + "\n\n" +
		`  for_each = toset(terraform.workspace == "default" ? ["here"] : [])` + "\n}\n"
	if got := s.blocks(); !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestScriptEndsTheSameAfterAnyFailure(t *testing.T) {
	for _, c := range []struct {
		why       string
		resources []resource
		end       string
	}{
		{
			why:       "a shifted list",
			resources: []resource{changed("r[0]", www, origin), destroyed("r[1]", origin)},
			end:       "r[0]",
		}, {
			why:       "removing the address with no index takes the instances that stay",
			resources: []resource{destroyed("r", www), created("r[0]", www), kept("r[1]", origin)},
			end:       "r[0] r[1]",
		}, {
			why:       "an instance that Terraform is to destroy stays in the state",
			resources: []resource{created("r", www), destroyed("r[0]", www), destroyed("r[1]", origin)},
			end:       "r r[1]",
		}, {
			why:       "the state is empty",
			resources: []resource{created("origin", origin), created("www", toOrigin)},
			end:       "origin www",
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			script := scriptOf(t, c.resources...)
			for failAt := 1; failAt <= 5; failAt++ {
				s := newShell(t, c.resources...)
				if s.run(script, failAt) == nil {
					s.wantState(addressesOf(strings.Fields(c.end))...)
				}
				s.write("calls", "")
				for range 2 {
					must(t, s.run(script, 0))
					s.wantState(addressesOf(strings.Fields(c.end))...)
				}
			}
		})
	}
}

func TestScriptChangesNothingInAnotherState(t *testing.T) {
	renamed := []resource{destroyed("old", www), created("new", www)}
	onlyNew := []resource{created("origin", origin), created("www", toOrigin)}
	for _, c := range []struct {
		why         string
		plan, state []resource
	}{
		{"an empty state", renamed, nil},
		{"the same address for another record", renamed, []resource{kept("old", origin)}},
		{"the same record at another address", renamed, []resource{kept("other", www)}},
		{"the plan saw an empty state", onlyNew, []resource{kept("other", www)}},
		{"the plan saw a record that stays", append(onlyNew, kept("other", spf)), []resource{kept("other", www)}},
	} {
		t.Run(c.why, func(t *testing.T) {
			s := newShell(t, c.state...)
			before := string(readFile(t, s.dir, "state"))
			wantError(t, s.run(scriptOf(t, c.plan...), 0), "Nothing was changed")
			s.wantState(strings.Fields(before)...)
		})
	}

	s := newShell(t, renamed...)
	must(t, s.run(scriptOf(t, renamed...), 0))
	wantError(t, s.run(scriptOf(t, renamed...), 0, "WORKSPACE=staging"), "the workspace 'staging'")
}

func TestScriptTellsStatesApartByTheIDsOfOtherResources(t *testing.T) {
	scriptWith := func(marks object) string {
		balancer := withOther("aws_lb", "web", object{"actions": []string{"no-op"}, "before": object{"id": "production"}, "before_sensitive": marks})
		plan := edited(t, planJSON(t, []resource{created("origin", origin), created("www", toOrigin)}), balancer)
		return checked(t, plan, tfplan.Listing{Zone: testZone, Sets: zt.Apex()}).Script
	}
	state := []string{"aws_lb.web"}
	wantError(t, shellWith(t, state, []string{"staging"}).run(scriptWith(nil), 0), "Nothing was changed")
	must(t, shellWith(t, state, []string{"production"}).run(scriptWith(nil), 0))
	if script := scriptWith(object{"name": true}); strings.Contains(script, "production") {
		t.Errorf("an ID can repeat a sensitive value:\n%s", script)
	}
}

func TestAStateOfDataSourcesCountsAsEmpty(t *testing.T) {
	s := shellWith(t, []string{"data.aws_route53_zone.main", "module.a.data.aws_region.here"}, nil)
	must(t, s.run(scriptOf(t, created("origin", origin), created("www", toOrigin)), 0))
	wantText(t, s.blocks(), addressOf("www"))
}

func TestScriptDoesNothingOnceTerraformHasApplied(t *testing.T) {
	tainted := replaced("www", www)
	s := newShell(t, tainted)
	must(t, s.run(scriptOf(t, tainted), 0))
	for serial, want := range []string{"", addressOf("www") + "\n"} { // a backup is restored, or the import is done
		s.write("state", addressOf("www")+"\n")
		must(t, s.run(scriptOf(t, tainted), 0, fmt.Sprint("SERIAL=", serial+1)))
		if got := string(readFile(t, s.dir, "state")); got != want {
			t.Errorf("at serial %d the state has %q", serial+1, got)
		}
	}
}

func TestScriptDeletesOnlyImportsThatAreDone(t *testing.T) {
	first, second := []resource{destroyed("a", www), created("b", www)}, []resource{destroyed("c", origin), created("d", origin)}
	s := newShell(t, slices.Concat(first, second)...)
	must(t, s.run(scriptOf(t, first...), 0))
	must(t, s.run(scriptOf(t, second...), 0))
	s.wantState(addressOf("b"), addressOf("d"))

	s.write("state", addressOf("b")+"\n"+addressOf("d")+"\n") // as Terraform's apply leaves it
	must(t, s.run(scriptOf(t, replaced("b", www)), 0))
	s.wantState(addressOf("b"), addressOf("d"))
}

func TestScriptMakesThePlansMoves(t *testing.T) {
	plan, listings := recorded(t, "risky/moved-module")
	report, err := plan.Check(listings)
	must(t, err)
	in := func(module string) []string {
		return []string{module + ".aws_route53_record.other", module + ".aws_route53_record.www[0]", module + ".aws_route53_record.www[1]", module + ".terraform_data.kept"}
	}
	ids := regexp.MustCompile(zt.ID+`_\w+`).FindAllString(string(readFile(t, "testdata/risky/moved-module/plan.json")), -1)
	s := shellWith(t, in("module.old"), ids)
	for range 2 {
		must(t, s.run(report.Script, 0))
		s.wantState(in("module.new")...)
	}
}

func TestScriptAsksForASensitiveIDBeforeItStarts(t *testing.T) {
	resources := []resource{destroyed("old", www), sensitive(created("new", www), "zone_id")}
	script := scriptOf(t, resources...)
	s := newShell(t, resources...)
	wantError(t, s.run(script, 0), "Set R53PLAN_IMPORT_ID_1 to the import ID of aws_route53_record.new")
	wantError(t, s.run(script, 0, "R53PLAN_IMPORT_ID_1=ZOTHER_www_A"), "Nothing was changed")
	s.wantState(addressOf("old"))
	must(t, s.run(script, 0, "R53PLAN_IMPORT_ID_1="+zt.ID+`_www_A_"\${a}`))
	if got := s.blocks(); !strings.Contains(got, `id = "`+zt.ID+`_www_A_\"\\$${a}"`) {
		t.Error(got)
	}
}

func TestAnImportIDHasItsNameInLowerCase(t *testing.T) {
	shouted := zt.With(www, func(s *zt.Set) { s.Name = new("WWW.Example.COM.") })
	if script := scriptOf(t, destroyed("old", www), created("new", shouted)); !strings.Contains(script, `id = "`+zt.ID+`_www.example.com_A"`) {
		t.Error(script)
	}
}

func TestAScriptNeverReplacesAnotherZones(t *testing.T) {
	plan, listings := recorded(t, "risky/two-zones")
	reportFor := func(plan *tfplan.Plan, listings ...tfplan.Listing) *tfplan.Report {
		report, err := plan.Check(listings)
		must(t, err)
		return report
	}
	first, second, both := reportFor(plan, listings[0]), reportFor(plan, listings[1]), reportFor(plan, listings...)
	ordinary, _ := recorded(t, "ordinary/add-txt")
	empty := reportFor(ordinary, listings[0])
	for _, c := range []struct {
		why       string
		report    *tfplan.Report
		old, want string
	}{
		{"no file", first, "", ""},
		{"the same zone's", first, first.Script, ""},
		{"one that it covers", both, first.Script, ""},
		{"the same zone now needs none", empty, first.Script, ""},
		{"another zone's", second, first.Script, "another zone"},
		{"one that covers more", first, both.Script, "another zone"},
		{"another zone needs none", empty, second.Script, "another zone"},
		{"one that does not name its zones", first, strings.Replace(first.Script, "# Zones:", "#", 1), "another zone"},
		{"a state", first, `{"version": 4}`, "not a state script"},
	} {
		err := c.report.CheckOverwrite([]byte(c.old))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.why, err, c.want)
		}
	}
}

func TestNothingIsSentForOldVersions(t *testing.T) {
	resources := []resource{destroyed("old", www), created("new", www)}
	reportWith := func(old, replacement string) *tfplan.Report {
		data := bytes.ReplaceAll(planJSON(t, resources), []byte(old), []byte(replacement))
		report, err := read(t, data).Check([]tfplan.Listing{{Zone: testZone, Sets: setsBefore(resources)}})
		must(t, err)
		return report
	}
	for want, report := range map[string]*tfplan.Report{
		"Terraform older than 1.5": reportWith("1.9.8", "1.4.7"),
		"aws older than 5.37":      reportWith(`"geoproximity_routing_policy":[],`, ""),
	} {
		if report.Patches != nil || report.Script != "" || !report.Left() || !strings.Contains(report.String(), want) {
			t.Errorf("want %q, got %s", want, everything(report))
		}
	}
	for version, hasForEach := range map[string]bool{"1.5.7": false, "1.7.0-beta1": true, "1.10.0": true} {
		if script := reportWith("1.9.8", version).Script; script == "" || strings.Contains(script, "for_each") != hasForEach {
			t.Errorf("%s: %s", version, script)
		}
	}
}
