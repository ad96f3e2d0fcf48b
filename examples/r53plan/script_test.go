package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/internal/zonetest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"r53plan": main})
}

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

type serverKey struct{}

func serverOf(ts *testscript.TestScript) *route53test.Server {
	return ts.Value(serverKey{}).(*route53test.Server)
}

func awsEnv(server *route53test.Server) []string {
	return []string{"AWS_ENDPOINT_URL=" + server.URL, "AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test"}
}

// child returns r53plan as a process that knows only the given server.
func child(server *route53test.Server, dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("r53plan", args...) // testscript.Main has put it on the PATH
	cmd.Dir = dir
	cmd.Env = append(awsEnv(server), "HOME="+dir, "GOCOVERDIR="+os.Getenv("GOCOVERDIR"), "GORACE=atexit_sleep_ms=0")
	return cmd
}

// TestScripts runs testdata/*.txtar. Each has a server of its own, so none can reach AWS.
func TestScripts(t *testing.T) {
	sample, err := filepath.Abs("../zone")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			server, err := route53test.NewServer()
			if err != nil {
				return err
			}
			env.Defer(server.Close)
			env.Values[serverKey{}] = server
			env.Vars = append(env.Vars, awsEnv(server)...)
			env.Vars = append(env.Vars, "ID="+zonetest.ID, "SAMPLE="+sample, "RELEASED="+filepath.Join(sample, "../r53plan/testdata/released"), "CASES="+filepath.Join(sample, "../../changeset/tfplan/testdata"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": cmdExits, "seed": cmdSeed, "hosts": cmdHosts, "names": cmdNames, "fault": cmdFault, "pending": cmdPending,
			"interrupt": cmdInterrupt, "zone": cmdZone, "terraform": cmdTerraform,
			"zones": cmdZones, "requests": cmdRequests, "listings": cmdListings, "writes": cmdWrites, "deny": cmdDeny, "protect": cmdProtect, "guardrail": cmdGuardrail, "delegate": cmdDelegate, "add-lines": cmdAddLines,
		},
	})
}

// exits STATUS ARGS... runs r53plan and checks its exit status.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec("r53plan", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// seed [FILE] creates example.com.
func cmdSeed(ts *testscript.TestScript, _ bool, args []string) {
	var sets []types.ResourceRecordSet
	if len(args) > 0 {
		var err error
		sets, err = recordfile.ReadFile(ts.MkAbs(args[0]), recordfile.Origin(zonetest.Name))
		ts.Check(err)
	}
	ts.Check(serverOf(ts).CreateZoneWithID(zonetest.ID, zonetest.Name, sets...))
}

// zone ID NAME [private] creates an empty zone.
func cmdZone(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(serverOf(ts).CreateZoneWithID(args[0], args[1]))
	if len(args) > 2 {
		ts.Check(serverOf(ts).MakePrivate(args[0]))
	}
}

// zones N creates the empty zones z1.example to zN.example.
func cmdZones(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	for i := range n {
		_, err := serverOf(ts).CreateZone(fmt.Sprintf("z%d.example", i+1))
		ts.Check(err)
	}
}

// runCounted runs r53plan as exits does, and returns the requests that it made.
func runCounted(ts *testscript.TestScript, args []string) []route53test.Request {
	before := len(serverOf(ts).Requests())
	cmdExits(ts, false, args)
	return serverOf(ts).Requests()[before:]
}

// requests N STATUS ARGS... is exits, and checks that the run makes N requests.
func cmdRequests(ts *testscript.TestScript, _ bool, args []string) {
	if made := runCounted(ts, args[1:]); strconv.Itoa(len(made)) != args[0] {
		ts.Fatalf("%d requests, want %s: %v", len(made), args[0], made)
	}
}

// listings N STATUS ARGS... is exits, and checks that the run makes N requests for record sets.
func cmdListings(ts *testscript.TestScript, _ bool, args []string) {
	made := slices.DeleteFunc(runCounted(ts, args[1:]), func(r route53test.Request) bool {
		return r.Operation != route53test.OpListResourceRecordSets
	})
	if strconv.Itoa(len(made)) != args[0] {
		ts.Fatalf("%d requests for record sets, want %s: %v", len(made), args[0], made)
	}
}

// writes ID,ID STATUS ARGS... is exits, and checks the zones of the run's batches, in order.
func cmdWrites(ts *testscript.TestScript, _ bool, args []string) {
	var ids []string
	for _, r := range runCounted(ts, args[1:]) {
		if r.Committed {
			ids = append(ids, r.ZoneID)
		}
	}
	if got := cmp.Or(strings.Join(ids, ","), "none"); got != args[0] {
		ts.Fatalf("batches went to %s, want %s", got, args[0])
	}
}

// deny OPERATION ID denies an operation on one zone, until the next fault.
func cmdDeny(ts *testscript.TestScript, _ bool, args []string) {
	serverOf(ts).Inject(func(r route53test.Request) route53test.Fault {
		if string(r.Operation) == args[0] && r.ZoneID == args[1] {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
}

// protect ID NAME TYPE protects a name and type against changes.
func cmdProtect(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(serverOf(ts).Protect(args[0], args[1], types.RRType(args[2]), "hands off"))
}

// guardrail ID NAME turns on one optional guardrail.
func cmdGuardrail(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(serverOf(ts).SetGuardrails(args[0], types.ChangeGuardrailName(args[1])))
}

// delegate ID FILE appends the delegation to a zone to a zone file.
func cmdDelegate(ts *testscript.TestScript, _ bool, args []string) {
	var lines []string
	for _, set := range serverOf(ts).Sets(args[0]) {
		for _, r := range set.ResourceRecords {
			if set.Type == types.RRTypeNs {
				lines = append(lines, *set.Name+" 3600 NS "+*r.Value)
			}
		}
	}
	cmdAddLines(ts, false, append(args[1:], lines...))
}

// add-lines FILE LINE... appends lines to a file.
func cmdAddLines(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0]) + strings.Join(args[1:], "\n") + "\n"
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o600))
}

// terraform CASE creates the zones of a recorded case, and copies its plan to plan.json.
func cmdTerraform(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(ts.Getenv("CASES"), args[0])
	var zones map[string][]types.ResourceRecordSet
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(dir, "zones.json"))), &zones))
	for id, sets := range zones {
		ts.Check(serverOf(ts).CreateZoneWithID(id, *sets[0].Name, sets...))
	}
	ts.Check(os.WriteFile(ts.MkAbs("plan.json"), []byte(ts.ReadFile(filepath.Join(dir, "plan.json"))), 0o600))
}

// hosts N FILE writes a zone file of the names h1 to hN.
func cmdHosts(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "h%d 60 A 192.0.2.1\n", i+1)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(b.String()), 0o600))
}

// names [LABEL...] checks which names the server holds below the apex.
func cmdNames(ts *testscript.TestScript, _ bool, want []string) {
	var got []string
	for _, set := range serverOf(ts).Sets(zonetest.ID) {
		if label, ok := strings.CutSuffix(*set.Name, "."+zonetest.Name); ok {
			got = append(got, label)
		}
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("the zone holds %v, want %v", got, want)
	}
}

// pending [VAR] puts the name of the one pending file in VAR, or checks that there is none.
func cmdPending(ts *testscript.TestScript, _ bool, args []string) {
	files, err := filepath.Glob(ts.MkAbs("*.pending*"))
	ts.Check(err)
	if len(files) != len(args) {
		ts.Fatalf("pending files: %v, want %d", files, len(args))
	}
	for i, name := range args {
		ts.Setenv(name, files[i])
	}
}

// fault [KIND N] fails the Nth batch from now; with no arguments it ends all faults.
func cmdFault(ts *testscript.TestScript, _ bool, args []string) {
	server := serverOf(ts)
	if len(args) == 0 {
		server.Inject(nil)
		return
	}
	n, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	var sent atomic.Int64
	var lost atomic.Pointer[string] // the name of the batch whose reply was just lost
	server.Inject(func(r route53test.Request) route53test.Fault {
		isBatch := r.Operation == route53test.OpChangeResourceRecordSets
		if isBatch {
			sent.Add(1)
		}
		hit := isBatch && sent.Load() == n
		switch kind := args[0]; {
		case hit && kind == "deny":
			return route53test.AccessDenied
		case hit && kind == "throttle":
			return route53test.Throttling
		case hit && (kind == "lose" || kind == "blackout"):
			return route53test.LostReply
		case hit && kind == "lose-and-race":
			lost.Store(r.Batch.Changes[0].ResourceRecordSet.Name)
			return route53test.LostReply
		case kind == "lose-and-race" && lost.Load() != nil:
			theirs := zonetest.A(*lost.Swap(nil), 1, 2, 99)
			_ = server.Change(zonetest.ID, types.ChangeBatch{Changes: zonetest.Upserts(theirs)}) // the script checks the effect
		case sent.Load() >= n && kind == "blackout":
			return route53test.AccessDenied
		case hit && kind == "race":
			theirs := zonetest.A(*r.Batch.Changes[0].ResourceRecordSet.Name, 99)
			_ = server.Change(zonetest.ID, types.ChangeBatch{Changes: []types.Change{{Action: types.ChangeActionCreate, ResourceRecordSet: &theirs}}}) // the script checks the effect
		}
		return route53test.NoFault
	})
}

// interrupt ARGS... runs r53plan, and sends it Ctrl-C while its second batch is under way.
func cmdInterrupt(ts *testscript.TestScript, _ bool, args []string) {
	underWay, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	var sent atomic.Int64
	serverOf(ts).Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation == route53test.OpChangeResourceRecordSets && sent.Add(1) == 2 {
			close(underWay)
			<-release
		}
		return route53test.NoFault
	})
	cmd := child(serverOf(ts), ts.MkAbs("."), args...)
	stderr, err := cmd.StderrPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		fmt.Fprintln(ts.Stderr(), lines.Text())
		if strings.HasPrefix(lines.Text(), "Batch 1 of") {
			<-underWay
			ts.Check(cmd.Process.Signal(os.Interrupt))
		} else if strings.HasPrefix(lines.Text(), "Stopping") {
			release <- struct{}{}
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != int(statusFailed) {
		ts.Fatalf("got %v, want exit status 1", err)
	}
}
