package live_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/internal/dnstest"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

var mixes = flag.Int("mixes", 250, "how many zones TestRandomMixes tries")

// TestRandomMixes makes random calls on one zone, with random options, latency, faults,
// rejections and someone else's edits. mix_calls_test.go has the calls.
func TestRandomMixes(t *testing.T) {
	var mu sync.Mutex
	tally := map[string]int{}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range 8 { // a call mostly waits
		workers.Go(func() {
			for seed := next.Add(1); seed <= int64(*mixes) && !t.Failed(); seed = next.Add(1) {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					m := newMix(t, uint64(seed))
					outcomes := []string{m.step(), m.step(), m.step()}
					mu.Lock()
					defer mu.Unlock()
					for _, outcome := range outcomes {
						tally[outcome]++
					}
				})
			}
		})
	}
	workers.Wait()
	t.Log(tally)
	for call := range mixCalls {
		if *mixes >= 250 && !t.Failed() && (tally[call+" succeeds"] < *mixes/20 || tally[call+" fails"] < *mixes/20) {
			t.Errorf("the outcomes of %s are one-sided", call)
		}
	}
}

type zoneMap map[normalize.Key]zt.Set

func mapOf(sets []zt.Set) zoneMap {
	zone := zoneMap{}
	for _, set := range sets {
		zone[zt.Key(set)] = set
	}
	return zone
}

// has reports whether the zone has a set at its key, or for nil, nothing at key.
func (z zoneMap) has(key normalize.Key, want *zt.Set) bool {
	got, exists := z[key]
	return exists == (want != nil) && (want == nil || normalize.Equal(got, *want))
}

func (z zoneMap) at(key normalize.Key) *zt.Set {
	if set, ok := z[key]; ok {
		return &set
	}
	return nil
}

// resolver leaves out the record sets that only make the zone large.
func (z zoneMap) resolver() dnstest.Resolver {
	isPadding := func(s zt.Set) bool { return strings.HasPrefix(*s.Name, "a") }
	return dnstest.New(zt.Name, slices.DeleteFunc(slices.Collect(maps.Values(z)), isPadding))
}

// A mix is one zone, and the state of the call that is being made on it.
type mix struct {
	fixture
	r           *rand.Rand
	client      *route53.Client
	checkIsGone bool // so a failover set cannot be put back

	opts    []live.Option
	filters func(normalize.Key) bool // the keys that the options put out of a Sync's reach
	keeps   bool                     // the options turn removals off
	waits   bool

	firstRequest int
	before       zoneMap
	asked        map[normalize.Key]*zt.Set // what a nil error has promised; nil for a removal
	may          map[normalize.Key]bool    // the keys that the call mentions
	conditions   zoneMap                   // what alone may be deleted at a key
	wanted       map[normalize.Name]bool   // the names that are to resolve afterwards

	mu         sync.Mutex
	faulted    bool
	readFailed bool
	chaos      *rand.Rand
	meddled    map[normalize.Key]bool
	theirs     zoneMap // Someone else's last edit of each key.
	sent       []types.ChangeBatch
}

var mixNames = []string{"n0", "n1", "n2", "n3", "n4"}

func newMix(t *testing.T, seed uint64) *mix {
	m := &mix{r: rand.New(rand.NewPCG(seed, 10)), chaos: rand.New(rand.NewPCG(seed, 11))}
	start := listOf(zt.A("base", 1), zt.A("bystander", 1))
	for _, name := range mixNames {
		start = append(start, m.shape(name)...)
	}
	if m.oneIn(8) { // so that names are read one by one
		start = append(start, zt.Hosts("a%d", 1500, 1)...)
	}
	m.fixture = serve(t, start...)
	m.client = m.Client(func(o *route53.Options) { o.RetryMaxAttempts = 1 + m.r.IntN(3) })
	m.SetLatency(time.Duration(m.r.IntN(3)) * time.Millisecond)
	return m
}

func (m *mix) oneIn(n int) bool { return m.r.IntN(n) == 0 }

func (m *mix) anyName() string { return mixNames[m.r.IntN(len(mixNames))] }

// shape returns valid sets for a name.
func (m *mix) shape(name string) []zt.Set {
	host := 1 + m.r.IntN(3)
	return [][]zt.Set{
		nil,
		{zt.A(name, host)},
		{zt.A(name, host)},
		{zt.A(name, host), zt.Plain(name, "TXT", `"note"`)},
		{zt.CNAME(name, "example.net.")},
		{zt.Alias(name, "A", "base")},
		{zt.Weighted(zt.A(name, host), "a", 1), zt.Weighted(zt.A(name, 2), "b", 1)},
		{zt.Failover(zt.A(name, host), "a", "PRIMARY")},
	}[m.r.IntN(8)]
}

// target returns some names' sets as they are and as they are to be, which may be invalid.
func (m *mix) target(most int) (held, desired []zt.Set) {
	for _, i := range m.r.Perm(len(mixNames))[:1+m.r.IntN(most)] {
		for _, set := range m.Sets(zt.ID) {
			// A note is someone else's as often as not.
			if *set.Name == zt.Full(mixNames[i]) && (set.Type != "TXT" || m.oneIn(2)) {
				held = append(held, set)
			}
		}
		next := m.shape(mixNames[i])
		if m.oneIn(10) {
			next = listOf([]zt.Set{zt.Plain(mixNames[i], "A", "x"), zt.Alias(mixNames[i], "A", m.anyName())}[m.r.IntN(2)])
		}
		desired = append(desired, next...)
	}
	return held, desired
}

func (m *mix) chooseOptions() {
	m.opts, m.filters, m.keeps, m.waits = nil, func(normalize.Key) bool { return false }, m.oneIn(8), m.oneIn(5)
	with := func(chosen bool, opt changeset.Option) {
		if chosen {
			m.opts = append(m.opts, live.PlanWith(opt))
		}
	}
	with(true, changeset.Allow(changeset.MassRemoval|changeset.EmptyDesired))
	with(m.keeps, changeset.NoRemovals())
	with(m.oneIn(4), changeset.Own(slices.Collect(maps.Keys(m.before))...))
	with(m.oneIn(2), changeset.SkipInvalid())
	with(m.oneIn(6), changeset.PreferUpsert())
	with(m.oneIn(2), changeset.Limit(changeset.Limits{Elements: 4}))
	if ignored := m.anyName(); m.oneIn(6) {
		with(true, changeset.Ignore(ignored))
		m.filters = func(k normalize.Key) bool { return k.Name.String() == zt.Full(ignored) }
	}
	if m.waits {
		m.opts = append(m.opts, live.WaitInSync(200*time.Millisecond))
	}
}

// stir arranges the call's faults, rejections and someone else's edits.
func (m *mix) stir() {
	faults, meddles, denied := []int{0, 0, 10, 30}[m.r.IntN(4)], []int{0, 0, 50}[m.r.IntN(3)], ""
	if m.oneIn(4) {
		denied = zt.Full(m.anyName())
	}
	writesOnly := m.oneIn(2) // so that a name may still be given up
	if m.oneIn(15) {
		m.RemoveHealthCheck(zt.HealthCheck)
		m.checkIsGone = true
	}
	m.Inject(func(r route53test.Request) route53test.Fault {
		m.mu.Lock()
		defer m.mu.Unlock()
		if slices.ContainsFunc(r.Batch.Changes, func(c types.Change) bool {
			return *c.ResourceRecordSet.Name == denied && (!writesOnly || c.Action != types.ChangeActionDelete)
		}) {
			return route53test.AccessDenied
		}
		if r.Operation == opChange && m.chaos.IntN(100) < meddles {
			m.meddleAt(mixNames[m.chaos.IntN(len(mixNames))])
			if m.chaos.IntN(2) == 0 { // where it hurts, and perhaps with no clear reply
				m.meddleAt(*r.Batch.Changes[m.chaos.IntN(len(r.Batch.Changes))].ResourceRecordSet.Name)
				if m.chaos.IntN(2) == 0 {
					m.faulted = true
					return route53test.InternalError
				}
			}
		}
		if m.chaos.IntN(100) < faults {
			m.faulted = true
			m.readFailed = m.readFailed || r.Operation != opChange
			return passingFaults[m.chaos.IntN(len(passingFaults))]
		}
		return route53test.NoFault
	})
}

// meddleAt writes someone else's address at a name, if Route 53 accepts it.
func (m *mix) meddleAt(name string) {
	theirs := zt.A(name, 100+m.chaos.IntN(100))
	if m.Change(zt.ID, batchOf(zt.Upserts(theirs))) == nil {
		m.meddled[zt.Key(theirs)], m.theirs[zt.Key(theirs)] = true, theirs
	}
}

// step makes one call and checks it.
func (m *mix) step() (outcome string) {
	m.before, m.meddled, m.theirs = mapOf(m.Sets(zt.ID)), map[normalize.Key]bool{}, zoneMap{}
	m.asked, m.may, m.conditions, m.wanted = map[normalize.Key]*zt.Set{}, map[normalize.Key]bool{}, zoneMap{}, map[normalize.Name]bool{}
	m.faulted, m.readFailed = false, false
	m.chooseOptions()
	m.stir()
	m.firstRequest = len(m.Requests())
	names := slices.Sorted(maps.Keys(mixCalls))
	name := names[m.r.IntN(len(names))]
	res, err := mixCalls[name](m)
	m.Inject(nil)

	m.mu.Lock()
	defer m.mu.Unlock()
	m.sent = nil
	for _, r := range m.Requests()[m.firstRequest:] {
		if r.Committed && (!m.waits || !isSelfReplacement(r.Batch)) {
			m.sent = append(m.sent, r.Batch)
		}
	}
	after := mapOf(m.Sets(zt.ID))
	faults := slices.Concat(m.checkPromises(after), m.checkRest(after), m.checkResolving(after), m.checkRefresh(after))
	if res != nil {
		faults = append(faults, m.checkResult(res, err, after)...)
	}
	if len(faults) > 0 {
		m.t.Fatalf("%s gives %v:\n%s", name, err, strings.Join(faults, "\n"))
	}
	if err != nil {
		return name + " fails"
	}
	return name + " succeeds"
}

// isSelfReplacement reports whether a batch changes nothing, and only gets a change ID to wait for.
func isSelfReplacement(batch types.ChangeBatch) bool {
	return len(batch.Changes) == 2 && normalize.Equal(*batch.Changes[0].ResourceRecordSet, *batch.Changes[1].ResourceRecordSet)
}

// checkPromises checks that after a nil error the zone holds what was asked.
func (m *mix) checkPromises(after zoneMap) (faults []string) {
	for key, want := range m.asked {
		if !m.meddled[key] && !after.has(key, want) {
			faults = append(faults, key.String()+" is not as asked")
		}
	}
	return faults
}

// checkRest checks that nothing unmentioned has changed, and that each DELETE kept to its condition.
func (m *mix) checkRest(after zoneMap) (faults []string) {
	for _, zone := range []zoneMap{m.before, after} {
		for key := range zone {
			if !m.may[key] && !m.meddled[key] && !after.has(key, m.before.at(key)) {
				faults = append(faults, key.String()+" was not mentioned, and has changed")
			}
		}
	}
	for _, batch := range m.sent {
		for _, c := range batch.Changes {
			key := zt.Key(*c.ResourceRecordSet)
			condition, isConditional := m.conditions[key]
			if !m.may[key] || isConditional && c.Action == types.ChangeActionDelete && !normalize.Equal(condition, *c.ResourceRecordSet) {
				faults = append(faults, fmt.Sprint(c.Action, " of ", zt.Show(*c.ResourceRecordSet), " was not asked for"))
			}
		}
	}
	return faults
}

// checkResolving checks that no name that is wanted both before and after has stopped
// resolving, and that no alias has lost its target.
func (m *mix) checkResolving(after zoneMap) (faults []string) {
	was, is := m.before.resolver(), after.resolver()
	stopped := func(name string) bool { return was.HasAddress(name) && !is.HasAddress(name) }
	for name := range m.wanted {
		if stopped(name.String()) {
			faults = append(faults, name.String()+" has stopped resolving")
		}
	}
	for key, set := range after {
		if set.AliasTarget != nil && stopped(*set.AliasTarget.DNSName) {
			faults = append(faults, key.String()+" has lost its target")
		}
	}
	return faults
}

// checkRefresh checks that Refresh returns only what the zone has.
func (m *mix) checkRefresh(after zoneMap) (faults []string) {
	var held []zt.Set
	for key := range m.may {
		if set := m.before.at(key); set != nil {
			held = append(held, *set)
		}
	}
	now, err := m.open(m.opts...).Refresh(m.t.Context(), held)
	m.ok(err)
	for _, set := range now {
		if !after.has(zt.Key(set), &set) {
			faults = append(faults, "Refresh returns "+zt.Show(set))
		}
	}
	return faults
}

// checkResult checks that the statuses and the wait are true, and that the undo plan restores the zone.
func (m *mix) checkResult(res *live.Result, err error, after zoneMap) (faults []string) {
	applied := len(slices.DeleteFunc(slices.Clone(res.Batches), func(s live.Status) bool { return s != live.Applied }))
	unknown := slices.Contains(res.Batches, live.Unknown)
	if !unknown && (applied == 0 && len(m.sent) > 0 || applied > len(m.sent) && len(m.meddled) == 0) {
		faults = append(faults, fmt.Sprintf("the statuses are %v, and %d batches were committed", res.Batches, len(m.sent)))
	}
	if unknown && !m.faulted {
		faults = append(faults, fmt.Sprintf("the statuses are %v, though every request got a clear reply", res.Batches))
	}
	if m.waits && err == nil && len(m.sent) > 0 && !res.InSync {
		faults = append(faults, "INSYNC was not seen")
	}
	if m.checkIsGone || len(faults) > 0 || !m.oneIn(2) {
		return faults
	}
	return m.checkUndo(res, after)
}

func (m *mix) checkUndo(res *live.Result, after zoneMap) (faults []string) {
	last := map[normalize.Key]changeset.Step{}
	for _, step := range res.Plan.Steps() {
		if res.Batches[step.Batch] != live.NotApplied {
			last[step.Key] = step
		}
	}
	for key := range m.meddled { // an edit that is still there may rightly stand in the way
		if step, ok := last[key]; ok && !after.has(key, step.After) || m.before.at(key) == nil {
			return nil
		}
	}
	undo, err := res.Undo()
	if err == nil {
		_, err = m.open().Apply(m.t.Context(), m.saved(undo))
	}
	if err != nil {
		return []string{"the undo gives " + err.Error()}
	}
	restored := mapOf(m.Sets(zt.ID))
	for key, step := range last {
		overwritten := cmp.Or(m.theirs.at(key), m.before.at(key))
		unseen := m.meddled[key] && step.Unguarded // An UPSERT overwrites an edit that comes just before it.
		if !unseen && !restored.has(key, overwritten) {
			faults = append(faults, key.String()+" is not restored")
		}
	}
	return faults
}

// mention notes a call that is to turn held into desired.
func (m *mix) mention(held, desired []zt.Set) {
	for _, key := range keysOf(slices.Concat(held, desired)...) {
		m.may[key] = true
	}
	for _, key := range keysOf(desired...) {
		m.wanted[key.Name] = true
	}
}

// promise notes what such a call has promised by its result.
func (m *mix) promise(held, desired []zt.Set, skipped changeset.Problems, err error) {
	if err != nil && !errors.Is(err, live.ErrNotInSync) {
		return
	}
	for _, key := range keysOf(held...) {
		if _, taken := m.asked[key]; !taken {
			m.asked[key] = nil
		}
	}
	for i := range desired {
		m.asked[zt.Key(desired[i])] = &desired[i]
	}
	for _, p := range skipped {
		maps.DeleteFunc(m.asked, func(key normalize.Key, _ *zt.Set) bool { return key.Name == p.Key.Name })
	}
}

func (m *mix) zone() *live.Zone { return live.Open(m.client, zt.ID, unpaced(m.opts)...) }

func (m *mix) ctx() context.Context { return m.t.Context() }
