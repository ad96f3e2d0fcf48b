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

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/internal/dnstest"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

const terraformCases = "../../changeset/tfplan/testdata"

var terraformZones = map[string]string{zt.ID: zt.Name, "Z0000001EXAMPLE": "example.org."}

// TestTerraform takes each case through terraform-provider-aws itself, against a Route 53
// in memory. A case is a directory with before.tf and after.tf, and perhaps modules, a
// prepare.sh to run between the two, and an advised.tf: after.tf, edited as the report advises.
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
	run("unknown", terraformCases+"/unknown", passesTheCheck) // whose other services the fake lacks
	run("risky", terraformCases+"/risky", endsSafely)
	run("left", terraformCases+"/left", endsSafelyIfAdvised)
	run("refused", terraformCases+"/refused", isRejected)
	run("spelling", terraformCases+"/spelling", hasPerpetualDiff)
	if extra := os.Getenv("R53PLAN_TERRAFORM_CASES"); extra != "" {
		run("extra", extra, endsSafely)
	}
}

// r53plan runs the command, and returns its output and its exit status.
func (w *workspace) r53plan(args ...string) ([]byte, int) {
	out, err := w.run(w.command, args...)
	w.t.Logf("%s%v", out, err)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return out, exit.ExitCode()
	}
	must(w.t, err)
	return out, 0
}

// rescue sends the changes at risk and writes state.sh. It expects an exit status.
func (w *workspace) rescue(planFile string, want int) {
	if _, status := w.r53plan("apply", "-yes", "-terraform", planFile, "-state-script", "state.sh"); status != want {
		w.t.Fatalf("status %d, want %d", status, want)
	}
}

func passesTheCheck(w *workspace, planFile string) {
	if _, status := w.r53plan("plan", "-terraform", planFile); status != 0 {
		w.t.Errorf("status %d", status)
	}
}

func endsSafely(w *workspace, planFile string) {
	history := w.watch()
	w.finish(planFile)
	for id, states := range history() {
		checkAnswers(w.t, terraformZones[id], states)
	}
}

// finish takes the documented steps, each twice, and expects an empty plan at the end.
func (w *workspace) finish(planFile string) {
	w.rescue(planFile, 0)
	w.rescue(planFile, 0)
	w.runInAnotherWorkspace()
	w.must("sh", "state.sh", "-input=false")
	w.must("sh", "state.sh", "-input=false")

	w.must(w.terraform, "apply", "-auto-approve")
	w.must("sh", "state.sh")
	w.must(w.terraform, "plan", "-detailed-exitcode")
}

// runInAnotherWorkspace expects a script that removes objects to reject an empty state.
func (w *workspace) runInAnotherWorkspace() {
	script, err := os.ReadFile(filepath.Join(w.dir, "state.sh"))
	must(w.t, err)
	if !bytes.Contains(script, []byte("state rm")) {
		return
	}
	w.must(w.terraform, "workspace", "new", "staging")
	_, err = w.run("sh", "state.sh")
	written, _ := filepath.Glob(filepath.Join(w.dir, "r53plan*"))
	if err == nil || len(written) > 0 {
		w.t.Errorf("in the wrong workspace the script gave %v, and wrote %q", err, written)
	}
	w.must(w.terraform, "workspace", "select", "default")
}

// endsSafelyIfAdvised expects nothing to be sent at first, and then follows the report's advice.
func endsSafelyIfAdvised(w *workspace, planFile string) {
	history := w.watch()
	w.rescue(planFile, 4)
	script, err := os.ReadFile(filepath.Join(w.dir, "state.sh"))
	must(w.t, err)
	if sent := len(history()[zt.ID]) - 1; sent > 0 || len(script) > 0 {
		w.t.Errorf("%d batches were sent, and the script is %q", sent, script)
	}

	w.followAdvice(planFile)
	w.finish(w.plan())
	for id, states := range history() {
		checkAnswers(w.t, terraformZones[id], states)
	}
}

func (w *workspace) followAdvice(planFile string) {
	if os.Rename(filepath.Join(w.dir, "advised.later"), filepath.Join(w.dir, "after.tf")) == nil {
		return
	}
	report, _ := w.r53plan("plan", "-terraform", planFile)
	for _, command := range regexp.MustCompile(`(?m)^    terraform (.*)`).FindAllSubmatch(report, -1) {
		arguments := strings.Replace(string(command[1]), "apply ", "apply -auto-approve ", 1)
		w.must("sh", "-c", `"$TERRAFORM" `+arguments)
	}
	moves := regexp.MustCompile(`(?ms)^moved \{.*?^\}`).FindAll(report, -1)
	must(w.t, os.WriteFile(filepath.Join(w.dir, "moved.tf"), bytes.Join(moves, []byte("\n")), 0o600))
}

func isRejected(w *workspace, _ string) {
	_, err := w.run(w.terraform, "apply", "-auto-approve")
	if err == nil || !strings.Contains(err.Error(), "InvalidChangeBatch") {
		w.t.Errorf("apply gave %v, want InvalidChangeBatch", err)
	}
}

func hasPerpetualDiff(w *workspace, _ string) {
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
		return out, fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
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
	if err := os.Rename(at("advised.tf"), at("advised.later")); !errors.Is(err, fs.ErrNotExist) {
		must(w.t, err)
	}
	w.must(w.terraform, "get")
	w.must(w.terraform, "apply", "-auto-approve")
	if _, err := os.Stat(at("prepare.sh")); err == nil {
		w.must("sh", "-e", "prepare.sh")
	}

	must(w.t, os.Remove(at("before.tf")))
	must(w.t, os.Rename(at("after.later"), at("after.tf")))
	w.must(w.terraform, "get")
	return w.plan()
}

// plan returns the file that has the plan of the configuration as JSON.
func (w *workspace) plan() string {
	file := filepath.Join(w.dir, "plan.json")
	w.must(w.terraform, "plan", "-out=plan.bin")
	must(w.t, os.WriteFile(file, w.must(w.terraform, "show", "-json", "plan.bin"), 0o600))
	return file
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
	account, err := w.server.Client().ListHostedZones(w.t.Context(), &route53.ListHostedZonesInput{})
	must(w.t, err)
	for _, z := range account.HostedZones {
		id := normalize.ZoneID(*z.Id)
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

func (z zoneState) resolver(zoneName string) dnstest.Resolver {
	return dnstest.New(zoneName, slices.Collect(maps.Values(z)))
}

// checkAnswers requires of every state the answers that the first and the last both give.
// A name whose types change must keep some type, and no wildcard may stand in for it.
func checkAnswers(t *testing.T, zoneName string, states []zoneState) {
	for _, state := range states { // a short gap in a certificate's validation record is harmless
		maps.DeleteFunc(state, func(_ normalize.Key, s zt.Set) bool { return strings.Contains(zt.Show(s), "acm-validations.aws") })
	}
	first, last := states[0], states[len(states)-1]
	lasting := dnstest.Lasting(first.resolver(zoneName), last.resolver(zoneName))
	for i, state := range states {
		resolver := state.resolver(zoneName)
		for _, q := range lasting {
			if !q.WithHosts && !resolver.Serves(q) {
				t.Errorf("%s %s does not resolve after batch %d", q.Name, q.Type, i)
			}
		}
		for key := range first {
			if last.has(key.Name) && !state.has(key.Name) {
				t.Errorf("%s has no record set after batch %d", key.Name, i)
			}
		}
	}
}

func (z zoneState) has(name normalize.Name) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(z)), func(k normalize.Key) bool { return k.Name == name })
}
