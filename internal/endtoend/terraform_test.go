package endtoend

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

const terraformCases = "../../changeset/tfplan/testdata"

var terraformZones = map[string]string{zt.ID: zt.Name, "Z0000001EXAMPLE": "example.org."}

// TestTerraform takes each case through terraform-provider-aws itself, against a Route 53
// in memory. A case is a directory with before.tf and after.tf, and perhaps modules and a
// prepare.sh to run between the two.
//
//	R53PLAN_AWS_PROVIDER      the directory of the provider's binary; the test is off without it
//	R53PLAN_TERRAFORM_CASES   a directory of more cases, which must end safely
//	R53PLAN_TERRAFORM_RECORD  if set, each case's plan.json and zones.json are written again
//	TERRAFORM                 the program, tofu by default
//
// The provider sleeps for 30 s after each change, so pass -parallel 8 -timeout 1h.
func TestTerraform(t *testing.T) {
	provider := os.Getenv("R53PLAN_AWS_PROVIDER")
	if provider == "" {
		t.Skip("set R53PLAN_AWS_PROVIDER to the directory that holds terraform-provider-aws")
	}
	command := filepath.Join(t.TempDir(), "r53plan")
	if out, err := exec.Command("go", "build", "-o", command, "../../examples/r53plan").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run := func(kind, parent string, finish func(*workspace, string)) {
		cases, err := filepath.Glob(filepath.Join(parent, "*", "after.tf"))
		if err != nil || len(cases) == 0 {
			t.Fatalf("%s has no cases: %v", parent, err)
		}
		for _, after := range cases {
			dir := filepath.Dir(after)
			t.Run(kind+"/"+filepath.Base(dir), func(t *testing.T) {
				t.Parallel()
				w := newWorkspace(t, provider, dir)
				w.command = command
				planFile := w.planChange()
				if os.Getenv("R53PLAN_TERRAFORM_RECORD") != "" && kind != "extra" {
					w.record(planFile, dir)
				}
				finish(w, planFile)
			})
		}
	}
	run("ordinary", terraformCases+"/ordinary", endsSafely)
	run("risky", terraformCases+"/risky", endsSafely)
	run("left", terraformCases+"/left", isLeftAlone)
	run("refused", terraformCases+"/refused", isRefused)
	run("spelling", terraformCases+"/spelling", neverSettles)
	if extra := os.Getenv("R53PLAN_TERRAFORM_CASES"); extra != "" {
		run("extra", extra, endsSafely)
	}
}

// sendAndWriteScript expects r53plan to end with a status.
func sendAndWriteScript(w *workspace, planFile, scriptFile string, want int) {
	out, err := w.run(w.command, "apply", "-yes", "-terraform", planFile, "-state-script", scriptFile)
	w.t.Logf("%s", out)
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	}
	if status != want || want == 0 && err != nil {
		w.t.Fatalf("status %d, want %d: %v", status, want, err)
	}
}

func endsSafely(w *workspace, planFile string) {
	history := w.watch()
	scriptFile := filepath.Join(w.dir, "state.sh")
	// Each step may be repeated.
	sendAndWriteScript(w, planFile, scriptFile, 0)
	sendAndWriteScript(w, planFile, scriptFile, 0)
	w.must("sh", scriptFile, "-input=false")
	w.must("sh", scriptFile, "-input=false")

	w.must(w.terraform, "apply", "-auto-approve")
	w.must(w.terraform, "plan", "-detailed-exitcode")
	for id, states := range history() {
		checkAnswers(w.t, terraformZones[id], states)
	}
}

func isLeftAlone(w *workspace, planFile string) {
	history := w.watch()
	scriptFile := filepath.Join(w.dir, "state.sh")
	sendAndWriteScript(w, planFile, scriptFile, 4)
	script, err := os.ReadFile(scriptFile)
	must(w.t, err)
	if sent := len(history()[zt.ID]) - 1; sent > 0 || len(script) > 0 {
		w.t.Errorf("%d batches were sent, and the script is %q", sent, script)
	}
}

func isRefused(w *workspace, _ string) {
	_, err := w.run(w.terraform, "apply", "-auto-approve")
	if err == nil || !strings.Contains(err.Error(), "InvalidChangeBatch") {
		w.t.Errorf("apply gave %v, want InvalidChangeBatch", err)
	}
}

func neverSettles(w *workspace, _ string) {
	w.must(w.terraform, "apply", "-auto-approve")
	_, err := w.run(w.terraform, "plan", "-detailed-exitcode")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 {
		w.t.Errorf("plan gave %v, want changes", err)
	}
}

// A workspace is a copy of a case, with a Route 53 of its own.
type workspace struct {
	t              *testing.T
	server         *route53test.Server
	dir, terraform string
	command        string // r53plan
	env            []string
}

const providerBlocks = `terraform {
  required_providers {
    aws = { source = %q }
  }
}
provider "aws" {
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  endpoints { route53 = %q }
}
`

const overrideBlock = `provider_installation {
  dev_overrides { %q = %q }
}
`

func newWorkspace(t *testing.T, provider, caseDir string) *workspace {
	w := &workspace{t: t, server: route53test.Start(t), dir: t.TempDir(), terraform: cmp.Or(os.Getenv("TERRAFORM"), "tofu")}
	for id, name := range terraformZones {
		must(t, w.server.CreateZoneWithID(id, name))
	}
	must(t, os.CopyFS(w.dir, os.DirFS(caseDir)))
	source, settings := providerSource(t, caseDir), filepath.Join(w.dir, "settings.tfrc")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, overrideBlock, source, provider), 0o600))
	must(t, os.WriteFile(filepath.Join(w.dir, "provider.tf"), fmt.Appendf(nil, providerBlocks, source, w.server.URL), 0o600))
	// Nothing else is inherited, so that no real account can be reached.
	w.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.dir, "TERRAFORM=" + w.terraform,
		"TF_CLI_CONFIG_FILE=" + settings, "TF_CLI_ARGS=-no-color", "TF_INPUT=0", "CHECKPOINT_DISABLE=1",
		"AWS_ENDPOINT_URL=" + w.server.URL, "AWS_REGION=us-east-1", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
	}
	t.Cleanup(w.logRequests)
	return w
}

// providerSource returns the provider's address as a case's modules spell it.
func providerSource(t *testing.T, caseDir string) string {
	files, err := fs.Glob(os.DirFS(caseDir), "modules/*/*.tf")
	must(t, err)
	for _, file := range files {
		code, err := os.ReadFile(filepath.Join(caseDir, file))
		must(t, err)
		if source := regexp.MustCompile(`[\w./]*hashicorp/aws`).Find(code); source != nil {
			return string(source)
		}
	}
	return "hashicorp/aws"
}

func (w *workspace) run(program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = w.dir, w.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return out, nil
}

func (w *workspace) must(program string, args ...string) []byte {
	w.t.Helper()
	out, err := w.run(program, args...)
	must(w.t, err)
	return out
}

func (w *workspace) logRequests() {
	for _, r := range w.server.Requests() {
		for i, c := range r.Batch.Changes {
			w.t.Logf("%q #%d, committed %t: %s %s", rrset.Get(r.Batch.Comment), i, r.Committed, c.Action, zt.Show(*c.ResourceRecordSet))
		}
	}
}

// planChange applies before.tf, and returns the file that has the plan of after.tf as JSON.
func (w *workspace) planChange() string {
	at := func(name string) string { return filepath.Join(w.dir, name) }
	must(w.t, os.Rename(at("after.tf"), at("after.later")))
	w.must(w.terraform, "get")
	w.must(w.terraform, "apply", "-auto-approve")
	if _, err := os.Stat(at("prepare.sh")); err == nil {
		w.must("sh", "-e", "prepare.sh")
	}

	must(w.t, os.Remove(at("before.tf")))
	must(w.t, os.Rename(at("after.later"), at("after.tf")))
	w.must(w.terraform, "get")
	w.must(w.terraform, "plan", "-out=plan.bin")
	must(w.t, os.WriteFile(at("plan.json"), w.must(w.terraform, "show", "-json", "plan.bin"), 0o600))
	return at("plan.json")
}

// record saves the zones, and the plan less its bulk and what differs from run to run.
func (w *workspace) record(planFile, caseDir string) {
	save := func(name string, value any) {
		data, err := json.Marshal(value)
		must(w.t, err)
		must(w.t, os.WriteFile(filepath.Join(caseDir, name), append(data, '\n'), 0o644))
	}
	data, err := os.ReadFile(planFile)
	must(w.t, err)
	var plan map[string]any
	must(w.t, json.Unmarshal(data, &plan))
	delete(plan, "timestamp")
	delete(plan, "planned_values")
	delete(plan["configuration"].(map[string]any), "provider_config")
	save("plan.json", plan)

	zones := map[string][]*rrset.JSON{}
	for id := range terraformZones {
		for _, s := range w.server.Sets(id) {
			zones[id] = append(zones[id], rrset.ToJSON(&s))
		}
	}
	save("zones.json", zones)
}

// A zoneState is a zone's sets at one moment.
type zoneState map[normalize.Key]zt.Set

// watch returns a function that gives each zone as it is now and after each later batch.
func (w *workspace) watch() func() map[string][]zoneState {
	seen := len(w.server.Requests())
	first := map[string]zoneState{}
	for id := range terraformZones {
		first[id] = zoneState{}.after(zt.Creates(w.server.Sets(id)...))
	}
	return func() map[string][]zoneState {
		history := map[string][]zoneState{}
		for id, state := range first {
			history[id] = []zoneState{state}
			for _, r := range w.server.Requests()[seen:] {
				if r.Committed && r.ZoneID == id {
					state = state.after(r.Batch.Changes)
					history[id] = append(history[id], state)
				}
			}
		}
		return history
	}
}

func (z zoneState) after(changes []types.Change) zoneState {
	next := maps.Clone(z)
	for _, c := range changes {
		key := zt.Key(*c.ResourceRecordSet)
		next[key] = *c.ResourceRecordSet
		if c.Action == types.ChangeActionDelete {
			delete(next, key)
		}
	}
	return next
}

// answers reports whether a name has a set of a type, or of any for "", that leads to an
// answer. No wildcard may stand in for it.
func (z zoneState) answers(apex, name normalize.Name, t types.RRType, hops int) bool {
	if !name.In(apex) {
		return true
	}
	found := false
	for key, s := range z {
		if key.Name != name || t != "" && key.Type != t && key.Type != types.RRTypeCname {
			continue
		}
		target := rrset.Get(rrset.Get(s.AliasTarget).DNSName)
		if target == "" && key.Type == types.RRTypeCname {
			target = rrset.Values(&s)[0]
		}
		next, _ := normalize.ParseName(target) // a set with no target gives a name outside the zone
		if hops == 0 || !z.answers(apex, next, t, hops-1) {
			return false
		}
		found = true
	}
	return found
}

// checkAnswers requires of every state the answers that the first and the last both give.
func checkAnswers(t *testing.T, zoneName string, states []zoneState) {
	const hops = 8
	apex, err := normalize.ParseName(zoneName)
	must(t, err)
	first, last := states[0], states[len(states)-1]
	for key := range first {
		for _, typ := range append(key.Type.Values(), "") {
			lacks := func(z zoneState) bool { return !z.answers(apex, key.Name, typ, hops) }
			if i := slices.IndexFunc(states, lacks); i > 0 && !lacks(last) {
				t.Errorf("%s has no answer of type %q after batch %d", key.Name, typ, i)
				break
			}
		}
	}
}
