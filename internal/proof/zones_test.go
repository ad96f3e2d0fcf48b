package proof

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/internal/dnstest"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

// The zones of an account: a parent, its child, and an unrelated one.
const (
	parentZone = iota
	childZone
	otherZone
)

var apexes = [...]string{"example.com.", "dev.example.com.", "example.org."}

// An accountState has the record sets of each zone.
type accountState [len(apexes)][]zt.Set

func (s accountState) resolver() dnstest.Resolver {
	var zones []*dnstest.Zone
	for i, sets := range s {
		zones = append(zones, dnstest.NewZone(apexes[i], sets))
	}
	return dnstest.Across(zones...)
}

func (s accountState) String() string {
	var b strings.Builder
	for i, sets := range s {
		fmt.Fprintf(&b, "zone %s\n%s\n", apexes[i], zt.Show(sets...))
	}
	return b.String()
}

func zoneIDOf(zone int) string { return fmt.Sprint("ZONE", zone) }

func serversOf(zone int) zt.Set {
	return zt.Plain(apexes[zone], "NS", fmt.Sprintf("ns%d.example.net.", zone))
}

func (d dice) nameInAccount() string {
	return pick(d, "a.", "b.", "c.", "a.", "b.", "a.svc.", "b.svc.", `\052.`, `\052.svc.`) + pick(d, apexes[:]...)
}

// recordsAt returns record sets for a name, which mostly point at some of the given names.
func (d dice) recordsAt(name string, names []string) []zt.Set {
	target := d.nameInAccount()
	if len(names) > 0 && !d.oneIn(6) {
		target = pick(d, names...)
	}
	address := zt.A(name, 1+d.roll(2))
	switch kind := d.roll(8); {
	case kind < 3 && target != name:
		return []zt.Set{zt.CNAME(name, target)}
	case kind == 3:
		return []zt.Set{address, zt.Plain(name, "MX", "10 "+target)}
	case kind == 4:
		return []zt.Set{pick(d, zt.Plain(name, "TXT", `"text"`), zt.Plain(name, "AAAA", "2001:db8::1"))}
	}
	return []zt.Set{address}
}

// records returns what an account is to serve, with much in common with like.
func (d dice) records(like []zt.Set) (sets []zt.Set) {
	var names, kept []string
	for _, s := range like {
		if !slices.Contains(names, *s.Name) {
			names = append(names, *s.Name)
		}
	}
	for range 4 + d.roll(12-min(len(names), 8)) {
		if name := d.nameInAccount(); !slices.Contains(names, name) {
			names = slices.Insert(names, d.roll(len(names)+1), name)
		}
	}
	if d.oneIn(4) {
		names = shuffled(d, names) // This lets names and their targets trade places.
	}
	for _, name := range names {
		old := slices.DeleteFunc(slices.Clone(like), func(s zt.Set) bool { return *s.Name != name })
		switch fate := d.roll(8); {
		case len(old) > 0 && fate == 7:
			continue
		case len(old) > 0 && fate < 4:
			sets = append(sets, old...)
		default:
			sets = append(sets, d.recordsAt(name, kept)...)
		}
		kept = append(kept, name)
	}
	return sets
}

// place puts each record set in the zone that serves it.
func place(sets []zt.Set, delegated bool) (state accountState) {
	for zone, apex := range apexes {
		state[zone] = []zt.Set{serversOf(zone), zt.Plain(apex, "SOA", "ns.example.net. hostmaster.example.net. 1 7200 900 1209600 86400")}
	}
	if delegated {
		state[parentZone] = append(state[parentZone], serversOf(childZone))
	}
	for _, s := range sets {
		zone := parentZone
		switch {
		case dnstest.In(*s.Name, apexes[otherZone]):
			zone = otherZone
		case delegated && dnstest.In(*s.Name, apexes[childZone]):
			zone = childZone
		}
		state[zone] = append(state[zone], s)
	}
	return state
}

// An accountTrial is an account and what it is to become.
type accountTrial struct {
	dice
	current, target accountState
	inputs          []changeset.ZoneInput
}

func newAccountTrial(d dice) *accountTrial {
	records, was, will := d.records(nil), d.oneIn(2), d.oneIn(2)
	tr := &accountTrial{dice: d, current: place(records, was), target: place(d.records(records), will)}
	limits := changeset.Limits{Elements: pick(d, 0, 0, 6, 10)}
	for zone, apex := range apexes {
		tr.inputs = append(tr.inputs, changeset.ZoneInput{
			Zone: changeset.Zone{Name: apex, ID: zoneIDOf(zone)}, Current: tr.current[zone], Desired: tr.target[zone],
			Options: []changeset.Option{allowRemovals, changeset.Limit(limits)},
		})
	}
	switch {
	case will && !was:
		d.count("split")
	case was && !will:
		d.count("folded")
	}
	d.Logf("limits %+v\ncurrent:\n%v\ntarget:\n%v", limits, tr.current, tr.target)
	return tr
}

// send applies plans, taking the zones of each stage in a random order, and checks the
// queries after every batch. It returns the account as the plans leave it.
func (tr *accountTrial) send(state accountState, plans changeset.ZonePlans, queries []dnstest.Query) accountState {
	var judges [len(apexes)]*strictzone.Zone
	for zone, p := range plans {
		tr.Logf("stages %v of\n%v", p.Stages, p.Plan)
		judges[zone] = zt.Judge(apexes[zone], zoneIDOf(zone))
		if err := judges[zone].Seed(state[zone]...); err != nil {
			tr.Fatal(err)
		}
	}
	for stage := range plans.StageCount() {
		var batches [len(apexes)][]types.ChangeBatch
		var turns []int
		for zone, p := range plans {
			batches[zone] = p.Stage(stage).Batches()
			turns = append(turns, slices.Repeat([]int{zone}, len(batches[zone]))...)
		}
		for _, zone := range shuffled(tr.dice, turns) {
			tr.dice.send(judges[zone], batches[zone][0])
			state[zone], batches[zone] = judges[zone].Sets(), batches[zone][1:]
			r := state.resolver()
			if i := slices.IndexFunc(queries, func(q dnstest.Query) bool { return !r.Serves(q) }); i >= 0 {
				tr.Fatalf("%+v is not served after a batch of %s in stage %d", queries[i], apexes[zone], stage)
			}
		}
	}
	return state
}

// plan returns nil if the limits, a loop or the other zones leave no safe order.
func (tr *accountTrial) plan(current accountState) changeset.ZonePlans {
	for zone := range tr.inputs {
		tr.inputs[zone].Current = current[zone]
	}
	plans := changeset.DiffZones(tr.inputs)
	for _, p := range plans {
		problems, _ := errors.AsType[changeset.Problems](p.Err)
		if has(problems, rule.ZoneOrder) {
			tr.count("without a safe order")
		}
		if p.Err != nil {
			return nil
		}
	}
	return plans
}

func (tr *accountTrial) expect(got, want accountState, when string) {
	for zone := range apexes {
		tr.expectZone(got[zone], want[zone], when)
	}
}

func TestZonesResolveAfterEveryBatch(t *testing.T) {
	least := shares{"finished": 80, "split": 15, "folded": 15, "in three stages or more": 10, "waiting for the old delegation": 10}
	check(t, least, func(d dice) {
		tr := newAccountTrial(d)
		plans := tr.plan(tr.current)
		if plans == nil {
			return
		}
		if plans.StageCount() > 2 {
			d.count("in three stages or more")
		}
		queries := dnstest.Lasting(tr.current.resolver(), tr.target.resolver())
		after := tr.send(tr.current, plans, queries)

		inverse, err := plans.Inverse()
		if err != nil {
			d.Fatal(err)
		}
		tr.expect(tr.send(after, inverse, queries), tr.current, "after the inverse")
		tr.checkSaved(plans)

		if plans[childZone].Wait > 0 {
			d.count("waiting for the old delegation")
			tr.checkCachedDelegation(after)
			plans = tr.plan(after)
			if plans == nil || plans[childZone].Wait > 0 {
				d.Fatalf("the second run does not finish: %v", plans)
			}
			after = tr.send(after, plans, queries)
		}
		tr.expect(after, tr.target, "after the plans")
		d.count("finished")
	})
}

// checkCachedDelegation requires that the child has lost none of its names and types.
func (tr *accountTrial) checkCachedDelegation(after accountState) {
	for _, s := range tr.current[childZone] {
		if meanings(after[childZone])[keyText(&s)] == "" {
			tr.Fatalf("%s is removed while resolvers can still be sent to it", keyText(&s))
		}
	}
}

func (tr *accountTrial) checkSaved(plans changeset.ZonePlans) (loaded changeset.ZonePlans) {
	saved, err := json.Marshal(plans)
	err = errors.Join(err, json.Unmarshal(saved, &loaded))
	again, _ := json.Marshal(loaded) // An error leaves the two different.
	if err != nil || string(again) != string(saved) || loaded.StageCount() != plans.StageCount() {
		tr.Fatalf("the plans do not survive saving: %v\n%s\n%s", err, saved, again)
	}
	return loaded
}

// A protection makes a valid change fail, so both ends of the whole change are known.
func TestZonesResolveWhenOneFailsOrSkips(t *testing.T) {
	check(t, shares{"held up by another zone": 10}, func(d dice) {
		tr := newAccountTrial(d)
		zone := d.roll(len(apexes))
		removed, _, written := differences(tr.current[zone], tr.target[zone])
		if len(removed)+len(written) == 0 || tr.plan(tr.current) == nil {
			return
		}
		protected := pick(d, slices.Concat(removed, written)...)
		d.Logf("protected: %s", keyText(&protected))
		input := &tr.inputs[zone]
		input.Zone.Protections = []types.ResourceRecordSetProtection{{RecordName: protected.Name, RecordType: protected.Type}}
		if d.oneIn(2) {
			input.Options = append(input.Options, changeset.SkipInvalid())
		}
		plans := changeset.DiffZones(tr.inputs)
		for other, p := range plans {
			if other != zone && has(p.Plan.Skipped(), rule.Dependency) {
				d.count("held up by another zone")
			}
		}
		tr.send(tr.current, plans, dnstest.Lasting(tr.current.resolver(), tr.target.resolver()))
	})
}

// withoutWarnings returns saved plans as if their reviewer had seen no warning.
func (tr *accountTrial) withoutWarnings(plans changeset.ZonePlans) (loaded changeset.ZonePlans) {
	saved, err := json.MarshalIndent(plans, "", " ")
	tr.must(err)
	tr.must(json.Unmarshal(savedWarnings.ReplaceAll(saved, nil), &loaded))
	return loaded
}

var savedWarnings = regexp.MustCompile(`(?s),\n    "warnings": \[.*?\n    \]`)

func TestSavedZonePlansAreStaleOnlyForUnseenWarnings(t *testing.T) {
	check(t, shares{"checked": 70, "warned": 20}, func(d dice) {
		tr := newAccountTrial(d)
		unchanged := d.roll(2 * len(apexes))
		if unchanged < len(apexes) {
			tr.inputs[unchanged].Desired = tr.current[unchanged]
		}
		plans := tr.plan(tr.current)
		if plans.StageCount() == 0 {
			return
		}
		server, err := route53test.NewServer()
		d.must(err)
		defer server.Close()
		warned := false
		for zone, apex := range apexes {
			d.must(server.CreateZoneWithID(zoneIDOf(zone), apex, tr.current[zone]...))
			if w := plans[zone].Plan.Warnings(); plans[zone].Plan.Len() > 0 && (has(w, rule.AnswerNoHost) || has(w, rule.AnswerNotMoved)) {
				warned = true
				d.count("warned")
			}
		}
		zones := live.NewDirectory().Connect(server.Client(), live.Pace(live.Unlimited()))
		_, err = zones.Check(t.Context(), tr.withoutWarnings(plans))
		if warned != errors.As(err, new(*live.StaleError)) {
			d.Fatalf("without their warnings, these plans give %v\n%v", err, plans)
		}
		saved := tr.checkSaved(plans)
		for stage := range plans.StageCount() {
			if _, err := zones.Check(t.Context(), saved); err != nil {
				d.Fatalf("before stage %d: %v", stage, err)
			}
			for zone, p := range plans {
				for _, batch := range p.Stage(stage).Batches() {
					d.must(server.Change(zoneIDOf(zone), batch))
				}
			}
		}
		d.count("checked")
	})
}
