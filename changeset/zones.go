package changeset

import (
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/account"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A ZoneInput is one of the zones given to [DiffZones] or [AuditZones].
type ZoneInput struct {
	Zone Zone
	// Current has all the zone's record sets.
	Current []types.ResourceRecordSet
	Desired []types.ResourceRecordSet
	// Options are those of the zone's plan. AuditZones takes the same ones, and uses the
	// default TTL and the limits.
	Options []Option
	// ReadOnly says that the zone is not to be planned. It shows what the others lead to.
	ReadOnly bool
	// Err says that the zone could not be read, or that its desired record sets are not known.
	// The zone gets no plan, and the others do not rely on it. Current may then be nil.
	Err error
}

// DiffZones is [Diff] for several zones. Use this when one zone delegates to another, or has
// a CNAME or a host that points into it. Package live reads the zones and sends the plans.
//
// The plans are by the indexes of zones, and in stages: whatever resolves before and after
// them resolves in between, across the zones. So a child zone has its record sets before
// its parent delegates to it. A zone that loses its delegation keeps its record sets for
// this run, since resolvers have cached the delegation; see [ZonePlan.Wait].
//
// A record set that moves between a parent and its child is no removal to the safe
// defaults, and one that is left behind is a warning. Where no order is safe, the zones
// concerned have an error. What relies on a zone with an error, or on a skipped name, is
// skipped in the other plans, so those are safe to send.
func DiffZones(zones []ZoneInput) ZonePlans {
	alone := make(ZonePlans, len(zones))
	tooMuchRemoved := map[int]error{}
	for i, z := range zones {
		if z.ReadOnly || z.Err != nil {
			alone[i].Err = z.Err
			continue
		}
		alone[i].Plan, alone[i].Err = z.diff(z.Desired)
		if removesTooMuch(alone[i].Err) { // The record sets may only be moving.
			tooMuchRemoved[i] = alone[i].Err
			alone[i].Plan, alone[i].Err = z.diff(z.Desired, Allow(removalAllowances))
		}
	}

	// A zone's failure changes what the others can rely on, so each one starts another round.
	for {
		together := accountOf(zones, alone)
		schedules := together.Schedule()
		failures := findFailures(zones, tooMuchRemoved, together.Moves(), schedules)
		if len(failures) == 0 {
			return annotate(zones, inStages(alone, schedules))
		}
		for i, err := range failures {
			alone[i] = ZonePlan{Err: err}
			delete(tooMuchRemoved, i)
		}
	}
}

func (z ZoneInput) isUnread() bool { return z.Err != nil && z.Current == nil }

func (z ZoneInput) diff(desired []types.ResourceRecordSet, more ...Option) (*Plan, error) {
	return Diff(z.Zone, z.Current, desired, slices.Concat(z.Options, more)...)
}

const removalAllowances = EmptyDesired | MassRemoval

func removesTooMuch(err error) bool {
	problems, _ := errors.AsType[Problems](err)
	return slices.ContainsFunc(problems, func(p *Problem) bool { return p.Allowance&removalAllowances != 0 })
}

func accountOf(zones []ZoneInput, plans ZonePlans) *account.Account {
	members := make([]account.Zone, len(zones))
	for i, z := range zones {
		listing, _ := z.Zone.list(z.Current) // The zone's own plan or audit reports an invalid name.
		members[i] = account.Zone{
			Listing: listing, Plan: plans[i].Plan.inner(), Config: option.Collect(z.Options),
			Failed: plans[i].Err != nil, Unread: z.isUnread(),
		}
	}
	return account.New(members)
}

// findFailures returns the errors of the zones that remove too much besides what moves, or
// have no safe order.
func findFailures(zones []ZoneInput, tooMuchRemoved map[int]error, moves []map[normalize.Key]normalize.Name, schedules []account.Schedule) map[int]error {
	failures := map[int]error{}
	for i, err := range tooMuchRemoved {
		z := zones[i]
		moving := slices.DeleteFunc(slices.Clone(z.Current), func(s types.ResourceRecordSet) bool {
			key, _ := normalize.KeyOf(s) // A record set with an invalid name never moves.
			_, moved := moves[i][key]
			return !moved
		})
		// Only the count of removals matters here, not whether the two lists could coexist.
		_, without := z.diff(slices.Concat(z.Desired, moving))
		if removesTooMuch(without) {
			failures[i] = err
		}
	}
	for i, s := range schedules {
		unsafe := s.Skipped.Where(func(p *problem.Problem) bool { return p.Rule == rule.ZoneOrder })
		if len(unsafe) > 0 && failures[i] == nil && !option.Collect(zones[i].Options).SkipInvalid {
			failures[i] = publish(unsafe.Sorted())
		}
	}
	return failures
}

func inStages(alone ZonePlans, schedules []account.Schedule) ZonePlans {
	staged := slices.Clone(alone)
	for i, s := range schedules {
		if alone[i].Plan == nil {
			continue
		}
		p, stages := alone[i].Plan.inner().InStages(s.Stages)
		p = p.WithSkipped(slices.Concat(p.Skipped(), s.Skipped).Sorted())
		staged[i] = ZonePlan{Plan: (*Plan)(p), Stages: stages, Wait: s.Wait}
	}
	return staged
}

// annotate gives the plans their moves, and the warnings that take several zones to see.
func annotate(zones []ZoneInput, plans ZonePlans) ZonePlans {
	together := accountOf(zones, plans)
	moves, warnings := together.Moves(), together.Warnings()
	unchanged := unchangedZones(zones, plans)
	for i := range plans {
		if plans[i].Plan == nil {
			continue
		}
		p := plans[i].Plan.inner().WithoutWarnings(together.Obsolete(i)).WithoutWarnings(func(w *problem.Problem) bool {
			_, moved := moves[i][w.Key]
			return moved && (w.Rule == rule.ACMValidation || w.Rule == rule.OwnerMark)
		})
		plans[i].Plan = (*Plan)(p.AmongZones(moves[i], unchanged).WithWarnings(warnings[i]))
	}
	return plans
}

// unchangedZones returns the zones that the plans have relied on as they are, and that can be read again.
func unchangedZones(zones []ZoneInput, plans ZonePlans) []plan.OtherZone {
	var unchanged []plan.OtherZone
	for i, z := range zones {
		name, err := normalize.ParseName(z.Zone.Name)
		if err == nil && plans[i].Plan.Len() == 0 && z.Zone.ID != "" && !z.isUnread() {
			unchanged = append(unchanged, plan.OtherZone{Name: name, ID: normalize.ZoneID(z.Zone.ID), Private: z.Zone.Private})
		}
	}
	return unchanged
}

// A ZoneAudit is what [AuditZones] finds in one zone.
type ZoneAudit struct {
	Findings Problems
	// Err is the zone's own Err or that of its audit, and then it has no findings.
	Err error
}

// AuditZones audits several zones together. It judges a zone's Desired as [AuditDesired]
// does or, if that is nil, its Current as [Audit] does. The results are by the same indexes.
// Besides each zone's own findings it reports:
//
//   - a delegation whose name servers are not those of the child zone;
//   - a public zone that its parent does not delegate to;
//   - a CNAME or a host that points at nothing in another of the zones.
//
// A delegation to a zone that is not among them is normal, and a private zone needs none.
func AuditZones(zones []ZoneInput) []ZoneAudit {
	audits := make([]ZoneAudit, len(zones))
	judged := make([]ZoneInput, len(zones))
	for i, z := range zones {
		sets, findings, err := z.audit()
		audits[i] = ZoneAudit{findings, err}
		judged[i] = ZoneInput{Zone: z.Zone, Current: sets}
		if err != nil {
			judged[i] = ZoneInput{Zone: z.Zone, Err: err}
		}
	}
	for i, found := range accountOf(judged, make(ZonePlans, len(zones))).Audit() {
		if audits[i].Err == nil {
			audits[i].Findings = append(audits[i].Findings, publish(found.Sorted())...)
		}
	}
	return audits
}

func (z ZoneInput) audit() (judged []types.ResourceRecordSet, findings Problems, err error) {
	switch {
	case z.Err != nil:
		return nil, nil, z.Err
	case z.Desired != nil:
		findings, err = audit(z.Zone, z.Desired, option.Collect(z.Options))
		return z.Desired, findings, err
	}
	findings, err = Audit(z.Zone, z.Current)
	return z.Current, findings, err
}
