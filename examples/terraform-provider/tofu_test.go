package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// The test binary doubles as the provider, so there is nothing more to build.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" {
		main()
		return
	}
	m.Run()
}

// A workspace is OpenTofu in a folder of its own, with a fake that has one zone.
type workspace struct {
	*testing.T
	server   *route53test.Server
	dir      string
	env      []string
	settings string // for the provider block
}

func newWorkspace(t *testing.T, sets ...zt.Set) *workspace {
	t.Helper()
	if _, err := exec.LookPath("tofu"); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal("CI must have OpenTofu: ", err)
		}
		t.Skip("these tests need OpenTofu: put tofu on PATH")
	}
	t.Parallel()
	w := &workspace{T: t, server: route53test.Start(t), dir: t.TempDir()}
	w.check(w.server.CreateZoneWithID(zt.ID, zt.Name, append(zt.Apex(), sets...)...))
	self, err := os.Executable()
	w.check(err)
	w.check(os.Symlink(self, filepath.Join(w.dir, "terraform-provider-r53plan")))
	w.write("tofurc", fmt.Sprintf("provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", address, w.dir))
	// Nothing is inherited, so the developer's own credentials are out of reach.
	w.env = []string{
		"HOME=" + w.dir, "TF_CLI_CONFIG_FILE=" + filepath.Join(w.dir, "tofurc"), "CHECKPOINT_DISABLE=1", "TF_INPUT=0",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true", "AWS_MAX_ATTEMPTS=1",
		"AWS_ENDPOINT_URL=" + w.server.URL, "TF_VAR_endpoint=" + w.server.URL,
	}
	return w
}

func (w *workspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) write(name, text string) {
	w.Helper()
	w.check(os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600))
}

// configure replaces the configuration. In it, local.zone is the zone's ID.
func (w *workspace) configure(blocks ...string) {
	w.Helper()
	w.write("main.tf", fmt.Sprintf(`
		terraform {
			required_providers {
				r53plan = { source = %q }
			}
		}
		provider "r53plan" {
			endpoint = %q
			%s
		}
		locals { zone = %q }
		%s`, address, w.server.URL, w.settings, zt.ID, strings.Join(blocks, "\n")))
}

// tofu runs a command, which must exit with the given status. It returns the output
// with single spaces, as diagnostics are wrapped.
func (w *workspace) tofu(status int, command string, args ...string) string {
	w.Helper()
	output, got := w.run(command, args...)
	if got != status {
		w.Fatalf("tofu %s: status %d, want %d:\n%s", command, got, status, output)
	}
	return output
}

// run is tofu for a command that may exit with any status.
func (w *workspace) run(command string, args ...string) (output string, status int) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), "tofu", append([]string{command, "-no-color"}, args...)...)
	cmd.Dir, cmd.Env = w.dir, w.env
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		w.check(err)
	}
	return strings.Join(strings.Fields(string(out)), " "), cmd.ProcessState.ExitCode()
}

// setUp applies a configuration, and returns the output.
func (w *workspace) setUp(blocks ...string) string {
	w.Helper()
	w.configure(blocks...)
	return w.tofu(0, "apply", "-auto-approve")
}

// apply is setUp followed by a plan that must be empty. It also returns the batches
// that were sent, rejected ones included.
func (w *workspace) apply(blocks ...string) (output string, sent []types.ChangeBatch) {
	w.Helper()
	earlier := len(w.batches())
	output = w.setUp(blocks...)
	w.wantEmptyPlan()
	return output, w.batches()[earlier:]
}

// wantFailure runs a command that must fail with each of the given texts.
func (w *workspace) wantFailure(command string, texts ...string) {
	w.Helper()
	var args []string
	if command != "plan" {
		args = append(args, "-auto-approve")
	}
	w.wantText(w.tofu(1, command, args...), texts...)
}

func (w *workspace) wantEmptyPlan(args ...string) {
	w.Helper()
	w.tofu(0, "plan", append(args, "-detailed-exitcode")...)
}

func (w *workspace) wantText(output string, texts ...string) {
	w.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			w.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

func (w *workspace) wantNoWarning(output string) {
	w.Helper()
	if strings.Contains(strings.ReplaceAll(output, "Warning: Provider development overrides", ""), "Warning:") {
		w.Errorf("the output has a warning:\n%s", output)
	}
}

// watchGaps looks at some zones before each request. The function that it returns looks
// once more, and returns the labels that at some moment had a record set in none of them.
func (w *workspace) watchGaps(labels []string, zoneIDs ...string) (gaps func() []string) {
	var mu sync.Mutex
	unanswered := map[string]bool{}
	look := func() []string {
		mu.Lock()
		defer mu.Unlock()
		listed := map[string]bool{}
		for _, id := range zoneIDs {
			for _, set := range w.server.Sets(id) {
				listed[*set.Name] = true
			}
		}
		for _, label := range labels {
			if !listed[zt.Full(label)] {
				unanswered[label] = true
			}
		}
		return slices.Sorted(maps.Keys(unanswered))
	}
	w.server.Inject(func(route53test.Request) route53test.Fault {
		look()
		return route53test.NoFault
	})
	return look
}

func (w *workspace) wantNoGap(labels []string) {
	w.Helper()
	if len(labels) > 0 {
		w.Errorf("for a while there was no answer for %v", labels)
	}
}

// wantZone checks all of the zone but its SOA and NS.
func (w *workspace) wantZone(sets ...zt.Set) {
	w.Helper()
	w.wantSets(zt.ID, append(zt.Apex(), sets...)...)
}

func (w *workspace) wantSets(zoneID string, sets ...zt.Set) {
	w.Helper()
	if diff := zt.Differences(w.server.Sets(zoneID), sets); len(diff) > 0 {
		w.Errorf("in zone %s:\n%s", zoneID, strings.Join(diff, "\n"))
	}
}

func (w *workspace) wantRequests(sent []types.ChangeBatch, want int) {
	w.Helper()
	if len(sent) != want {
		w.Errorf("%d change requests, want %d", len(sent), want)
	}
}

func (w *workspace) batches() (sent []types.ChangeBatch) {
	for _, r := range w.server.Requests() {
		if r.Operation == route53test.OpChangeResourceRecordSets {
			sent = append(sent, r.Batch)
		}
	}
	return sent
}

// meddle makes one change as someone else.
func (w *workspace) meddle(action types.ChangeAction, set zt.Set) {
	w.Helper()
	w.check(w.server.Change(zt.ID, types.ChangeBatch{Changes: []types.Change{{Action: action, ResourceRecordSet: &set}}}))
}

// denyAfter lets n more requests of one operation through, and denies the rest.
func (w *workspace) denyAfter(n int32, op route53test.Operation) {
	var seen atomic.Int32
	w.server.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation == op && seen.Add(1) > n {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
}

// attributes are the parts of a resource's state that the tests look at.
type attributes struct {
	ID      string
	Tags    map[string]string
	TagsAll map[string]string `json:"tags_all"`
	Records []struct{ Name string }
}

// state returns the saved instances of a resource type.
func (w *workspace) state(resourceType string) (instances []attributes) {
	w.Helper()
	var file struct {
		Resources []struct {
			Type      string
			Instances []struct{ Attributes attributes }
		}
	}
	data, err := os.ReadFile(filepath.Join(w.dir, "terraform.tfstate"))
	w.check(err)
	w.check(json.Unmarshal(data, &file))
	for _, r := range file.Resources {
		for _, instance := range r.Instances {
			if r.Type == resourceType {
				instances = append(instances, instance.Attributes)
			}
		}
	}
	return instances
}

// A shape writes records, each given as its attributes, as resources.
type shape func(records ...string) string

func oneEach(records ...string) string {
	var b strings.Builder
	for i, r := range records {
		fmt.Fprintf(&b, "resource \"r53plan_record\" \"r%d\" {\nzone_id = local.zone\n%s\n}\n", i, r)
	}
	return b.String()
}

func allInOne(records ...string) string {
	return fmt.Sprintf("resource \"r53plan_records\" \"all\" {\nzone_id = local.zone\nrecords = [{\n%s\n}]\n}", strings.Join(records, "\n}, {\n"))
}

// imports returns the import blocks for the resources of oneEach, or else of allInOne.
func imports(one bool, keys ...string) string {
	const block = "import {\nto = %s\nid = \"%s,%s\"\n}\n"
	if !one {
		return fmt.Sprintf(block, "r53plan_records.all", zt.ID, strings.Join(keys, ";"))
	}
	var b strings.Builder
	for i, key := range keys {
		fmt.Fprintf(&b, block, fmt.Sprint("r53plan_record.r", i), zt.ID, key)
	}
	return b.String()
}

// inZone gives resources another expression for their zone_id.
func inZone(zoneID, resources string) string {
	return strings.ReplaceAll(resources, "local.zone", zoneID)
}

func inBothShapes(t *testing.T, test func(t *testing.T, resources shape, one bool)) {
	t.Parallel()
	t.Run("record", func(t *testing.T) { test(t, oneEach, true) })
	t.Run("records", func(t *testing.T) { test(t, allInOne, false) })
}

// rec returns the attributes of a record at a label of the zone.
func rec(label, recordType string, more ...string) string {
	return strings.Join(slices.Insert(more, 0, fmt.Sprintf("name = \"%s.example.com\"\ntype = %q", label, recordType)), "\n")
}

func host(label string) string {
	return rec(label, "A", "ttl = 60", `values = ["192.0.2.1"]`)
}

// later is a resource whose output is unknown in any plan that changes its input.
func later(name, input string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\ninput = %s\n}", name, input)
}
