package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A bench is a zone with latency, and a directory to run the command in.
type bench struct {
	*testing.T
	server *route53test.Server
	dir    string
	start  []zt.Set
	plan   *changeset.Plan // saved as plan.json
}

// The plan has four batches: two of updates, one of additions and one of removals.
var (
	fromDesired = []string{"apply", "-yes", "-zone-id", zt.ID, "-undo", "undo.json", "-max-elements", "4", "want.json"}
	fromSaved   = []string{"apply", "-yes", "-zone-id", zt.ID, "-undo", "undo.json", "-plan", "plan.json"}
)

func newBench(t *testing.T) *bench {
	b := &bench{T: t, server: route53test.Start(t), dir: t.TempDir()}
	b.must(b.server.CreateZoneWithID(zt.ID, zt.Name, slices.Concat(zt.Hosts("edit%d", 4, 1), zt.Hosts("old%d", 4, 1))...))
	b.server.SetLatency(6 * time.Millisecond)
	b.start = b.server.Sets(zt.ID)

	zone := changeset.Zone{Name: zt.Name}
	desired := slices.Concat(zt.Hosts("edit%d", 4, 2), zt.Hosts("new%d", 4, 1))
	var file bytes.Buffer
	b.must(recordfile.Write(&file, recordfile.JSON, zone, desired))
	b.must(os.WriteFile(filepath.Join(b.dir, "want.json"), file.Bytes(), 0o600))
	plan, err := changeset.Diff(zone, b.start, desired, changeset.Limit(changeset.Limits{Elements: 4}))
	b.must(err)
	b.must(savePlans(filepath.Join(b.dir, "plan.json"), changeset.ZonePlans{{Plan: plan}}))
	b.plan = plan
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// run returns all that the command printed.
func (b *bench) run(want status, args ...string) string {
	b.Helper()
	cmd := child(b.server, b.dir, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != int(want) {
		b.Fatalf("%v: %v, want status %d\n%s", args, err, want, out)
	}
	return string(out)
}

// A moment is when to kill: as the server gets its nth request, or its nth batch.
type moment struct {
	n           int64
	batchesOnly bool
	fate        route53test.Fault // of that request
}

// kill runs the command, and reports whether it lived to see the moment.
func (b *bench) kill(at moment, args []string) bool {
	cmd := child(b.server, b.dir, args...)
	started := make(chan struct{})
	var seen atomic.Int64
	b.server.Inject(func(r route53test.Request) route53test.Fault {
		if at.batchesOnly && r.Operation != route53test.OpChangeResourceRecordSets || seen.Add(1) != at.n {
			return route53test.NoFault
		}
		<-started
		_ = cmd.Process.Kill() // the result shows whether it did
		return at.fate
	})
	defer b.server.Inject(nil)
	b.must(cmd.Start())
	close(started)
	_ = cmd.Wait()
	return seen.Load() >= at.n
}

var namedUndo = regexp.MustCompile(`To undo.* -zone-id (\S+) -plan (\S+)\n`)

// undo applies the last undo plan that a run named.
func (b *bench) undo(output string) {
	b.Helper()
	named := namedUndo.FindAllStringSubmatch(output, -1)
	if named == nil {
		b.Fatalf("no undo plan is named:\n%s", output)
	}
	last := named[len(named)-1]
	b.run(statusDone, "apply", "-yes", "-zone-id", last[1], "-plan", last[2])
}

func (b *bench) wantZone(want []zt.Set) {
	b.Helper()
	if differences := zt.Differences(b.server.Sets(zt.ID), want); differences != nil {
		b.Error(strings.Join(differences, "\n"))
	}
}

func (b *bench) pendingFiles() []string {
	files, err := filepath.Glob(filepath.Join(b.dir, "*.pending*"))
	b.must(err)
	return files
}

// rerunAndUndo checks the promise: the same command, then the undo that it names.
func (b *bench) rerunAndUndo(args []string) {
	b.Helper()
	output := b.run(statusDone, args...)
	b.run(statusDone, "plan", "-zone-id", zt.ID, "-drift", "want.json")
	b.undo(output)
	b.wantZone(b.start)
	if left := b.pendingFiles(); left != nil {
		b.Errorf("left behind: %v", left)
	}
}

func TestKilledAtEachRequest(t *testing.T) {
	for name, args := range map[string][]string{"desired": fromDesired, "saved": fromSaved} {
		for _, fate := range []route53test.Fault{route53test.NoFault, route53test.AccessDenied} {
			t.Run(fmt.Sprint(name, fate), func(t *testing.T) {
				t.Parallel()
				// The last round is of a run that is killed too late to matter.
				for n, killed := int64(1), true; killed; n++ {
					b := newBench(t)
					killed = b.kill(moment{n: n, fate: fate}, args)
					b.rerunAndUndo(args)
				}
			})
		}
	}
}

func TestKilledAgainAndAgain(t *testing.T) {
	for _, args := range [][]string{fromDesired, fromSaved} {
		b := newBench(t)
		for _, at := range []moment{{1, true, route53test.NoFault}, {2, true, route53test.AccessDenied}, {1, true, route53test.NoFault}} {
			if !b.kill(at, args) {
				t.Fatal("the run ended first")
			}
		}
		b.run(statusFailed, slices.Concat(args, []string{"-yes=false"})...)
		b.rerunAndUndo(args)
	}
}

// No request marks the moment between writing the undo file and removing the pending one.
func TestKilledWhileFinishing(t *testing.T) {
	b := newBench(t)
	b.kill(moment{4, true, route53test.NoFault}, fromDesired)
	pending := b.pendingFiles()[0]
	data, err := os.ReadFile(pending)
	b.must(err)
	b.run(statusDone, fromDesired...)
	b.must(os.WriteFile(pending, data, 0o600))
	b.rerunAndUndo(fromDesired)
}

func TestEditInABatchThatWasNeverSent(t *testing.T) {
	edits := map[string][]types.Change{
		"another value":     {{Action: types.ChangeActionUpsert, ResourceRecordSet: new(zt.A("old1", 99))}},
		"the plan's change": {{Action: types.ChangeActionDelete, ResourceRecordSet: new(zt.A("old1", 1))}},
	}
	ways := map[string]func(*bench){
		"the pending file": func(b *bench) {
			b.run(statusDone, "apply", "-yes", "-zone-id", zt.ID, "-plan", b.pendingFiles()[0])
		},
		"the saved plan, now stale": func(b *bench) { b.undo(b.run(statusFailed, fromSaved...)) },
		"desired, planned again":    func(b *bench) { b.undo(b.run(statusDone, fromDesired...)) },
	}
	for what, edit := range edits {
		for how, undo := range ways {
			t.Run(what+", "+how, func(t *testing.T) {
				b := newBench(t)
				b.kill(moment{2, true, route53test.NoFault}, fromSaved)
				b.must(b.server.Change(zt.ID, types.ChangeBatch{Changes: edit}))
				undo(b)

				want := slices.DeleteFunc(b.start, func(s zt.Set) bool { return zt.Key(s) == zt.Key(*edit[0].ResourceRecordSet) })
				if edit[0].Action == types.ChangeActionUpsert {
					want = append(want, *edit[0].ResourceRecordSet)
				}
				b.wantZone(want)
			})
		}
	}
}

func TestUndoSparesABatchThatSomeoneElseSent(t *testing.T) {
	for _, killed := range []bool{false, true} {
		b := newBench(t)
		theirs := b.plan.Batches()[1]
		b.must(b.server.Change(zt.ID, theirs))
		want := b.server.Sets(zt.ID)
		if killed {
			b.kill(moment{2, true, route53test.NoFault}, fromSaved)
			b.run(statusDone, "apply", "-yes", "-plan", b.pendingFiles()[0])
		} else {
			b.undo(b.run(statusDone, fromSaved...))
		}
		b.wantZone(want)
	}
}

func TestPendingFileThatWasCutShort(t *testing.T) {
	b := newBench(t)
	b.kill(moment{2, true, route53test.NoFault}, fromDesired)
	pending := b.pendingFiles()[0]
	data, err := os.ReadFile(pending)
	b.must(err)
	b.must(os.WriteFile(pending, append(data, `{"stage":0,"plan":{"for`...), 0o600))
	b.rerunAndUndo(fromDesired)
}

// The child zone is filled before the parent delegates to it, and a third zone goes alongside.
func TestFolderKilledAtEachBatch(t *testing.T) {
	args := []string{"apply", "-yes", "-dir", "zones", "-undo", "undo.json", "-max-elements", "4"}
	for _, resumes := range []bool{false, true} {
		t.Run(fmt.Sprint("resumes ", resumes), func(t *testing.T) {
			t.Parallel()
			for n, killed := int64(1), true; killed; n++ {
				b := newBench(t)
				b.must(b.server.CreateZoneWithID("ZCHILD", "dev.example.com"))
				b.must(b.server.CreateZoneWithID("ZORG", "example.org"))
				child, org := b.server.Sets("ZCHILD"), b.server.Sets("ZORG")
				parent := "$GENERATE 0-3 edit$ 60 A 192.0.2.2\n$GENERATE 0-3 old$ 60 A 192.0.2.1\ndev 60 NS " + *child[0].ResourceRecords[0].Value + "\n"
				hosts := "$GENERATE 1-6 h$ 60 A 192.0.2.1\n"
				b.must(os.Mkdir(filepath.Join(b.dir, "zones"), 0o700))
				for name, content := range map[string]string{"example.com": parent, "dev.example.com": hosts, "example.org": hosts} {
					b.must(os.WriteFile(filepath.Join(b.dir, "zones", name+".zone"), []byte(content), 0o600))
				}

				killed = b.kill(moment{n, true, route53test.NoFault}, args)
				undo := "undo.json"
				if resumes {
					b.run(statusDone, args...)
					b.run(statusDone, "plan", "-dir", "zones", "-drift")
				} else if killed {
					undo = b.pendingFiles()[0]
				}
				// The undo of a delegation leaves the child to a second run.
				if slices.ContainsFunc(b.server.Sets(zt.ID), func(s zt.Set) bool { return *s.Name == zt.Full("dev") }) {
					delegated := b.server.Sets("ZCHILD")
					b.run(statusSkipped, "apply", "-yes", "-plan", undo)
					if lost := zt.Differences(b.server.Sets("ZCHILD"), delegated); lost != nil {
						t.Errorf("killed at batch %d: the child has lost %v", n, lost)
					}
				}
				b.run(statusDone, "apply", "-yes", "-plan", undo)
				b.wantZone(b.start)
				if left := slices.Concat(zt.Differences(b.server.Sets("ZCHILD"), child), zt.Differences(b.server.Sets("ZORG"), org)); left != nil {
					t.Errorf("killed at batch %d: %v", n, left)
				}
			}
		})
	}
}

func TestRunUndoneByHandIsNotUndoneAgain(t *testing.T) {
	b := newBench(t)
	b.kill(moment{2, true, route53test.NoFault}, fromDesired)
	b.run(statusDone, "apply", "-yes", "-zone-id", zt.ID, "-plan", b.pendingFiles()[0])
	b.undo(b.run(statusDone, "add", "-yes", "-zone-id", zt.ID, "-undo", "undo.json", "edit0", "A", "192.0.2.7"))
	b.wantZone(b.start)
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	const writers = 8
	for _, undo := range [][]string{nil, {"-undo", "undo.json"}} {
		b := newBench(t)
		b.server.SetLatency(30 * time.Millisecond)
		var running sync.WaitGroup
		var hosts []int
		for host := 1; host <= writers; host++ {
			hosts = append(hosts, host)
			args := append([]string{"add", "-yes", "-zone-id", zt.ID, "-ttl", "60", "pool", "A", fmt.Sprint("192.0.2.", host)}, undo...)
			running.Go(func() {
				if out, err := child(b.server, b.dir, args...).CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, out)
				}
			})
		}
		running.Wait()
		b.wantZone(append(b.start, zt.A("pool", hosts...)))
		if undo == nil {
			continue
		}

		b.server.SetLatency(0)
		b.run(statusDone, "apply", "-yes", "-zone-id", zt.ID, "-plan", "undo.json")
		for n := writers - 1; n > 0; n-- {
			b.run(statusDone, "apply", "-yes", "-zone-id", zt.ID, "-plan", fmt.Sprint("undo.json.", n))
		}
		b.wantZone(b.start)
	}
}
