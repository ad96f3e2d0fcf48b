package changeset

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
)

// A Zone is the hosted zone that a plan is for. Only Name is required; package
// live fills in the rest.
type Zone struct {
	Name string // "example.com", in any spelling
	ID   string // with or without "/hostedzone/"; may be empty

	Private     bool
	Protections []types.ResourceRecordSetProtection
	Guardrails  []types.ChangeGuardrailName // those that are enabled
	SetCount    int                         // the zone's size, if current is only a part of it
}

// Diff plans the changes that turn current, as Route 53 listed it, into desired.
// A set that desired lacks is deleted, except the apex SOA and NS, the sets of
// traffic policies, and those that the options put out of reach.
//
// It returns a plan or an error, never both. The error is [Problems].
func Diff(zone Zone, current, desired []types.ResourceRecordSet, opts ...Option) (*Plan, error) {
	p := newPlanner(zone, current, desired, opts)
	p.checkSetup()
	badSetup := len(p.problems) > 0
	p.match() // even then, for the problems that do not depend on the setup
	if badSetup {
		return nil, p.problems.sorted()
	}
	for {
		p.check()
		p.split()
		if len(p.problems) == 0 || !p.skipInvalid {
			p.checkRemovals()
		}
		if len(p.problems) == 0 {
			return p.plan(), nil
		}
		if !p.skipInvalid || p.fatal {
			return nil, append(p.problems, p.skipped...).sorted()
		}
		p.skip()
	}
}

// A planner holds the state of one Diff.
type planner struct {
	config
	zone    Zone // with a bare ID
	apex    normalize.Name
	current listing
	desired []types.ResourceRecordSet

	wanted  []*change // what desired asks for, by key
	changes []*change // wanted, and what guardrails add to it
	view
	precede [][2]normalize.Name // guardrails need the first changed no later than the second

	listedZones map[string]string // built on first use, like listedTypes
	listedTypes map[types.RRType]bool

	problems, skipped  Problems
	setNotes, warnings Problems // from matching, which runs once, and from the checks
	fatal              bool     // a problem concerns the whole plan, so skipping cannot help
}

func newPlanner(zone Zone, current, desired []types.ResourceRecordSet, opts []Option) *planner {
	p := &planner{zone: zone, desired: desired}
	p.configure(opts)
	p.zone.ID = normalize.ZoneID(zone.ID)
	p.apex, _ = normalize.ParseName(zone.Name) // checkSetup reports it
	p.current.load(current)
	return p
}

func (p *planner) checkSetup() {
	if p.apex == (normalize.Name{}) {
		_, err := normalize.ParseName(p.zone.Name)
		p.refusePlan(rule.ZoneName, "the zone's %v", err)
	} else if p.current.findKey(normalize.Key{Name: p.apex, Type: types.RRTypeSoa}) < 0 {
		// Taken for a subdomain, the real apex would lose its protection.
		for _, i := range p.current.soas {
			if name := p.current.entries[i].name; p.current.findKey(normalize.Key{Name: name, Type: types.RRTypeNs}) >= 0 {
				p.refusePlan(rule.ZoneName, "the listing is of the zone %s, not %s", name, p.apex)
			}
		}
	}
	p.checkOptions()
}

// check runs every check on the wanted changes, and decides how to send each.
func (p *planner) check() {
	p.warnings = nil
	p.arrange(p.wanted)
	p.chooseMethods()
	p.checkNames()
	p.checkAliases()
	p.checkOrphans()
	p.checkFeatures()
	p.rank(after)
	p.rank(before)
}
