package recordfile

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// listingNames completes the names of a JSON or YAML file that has an Origin.
// What it cannot parse it leaves as written, for the planner to report.
type listingNames struct {
	zone     normalize.Name
	origin   string
	undotted Reading
	owners   owners
}

// completeListing makes the names and the targets of l's sets absolute.
func completeListing(l *listing, undotted Reading, found *faults) {
	if found.stopped {
		return
	}
	n := listingNames{l.origin, l.origin.String(), undotted, make(owners, len(l.Sets))}
	var made tally
	for i := range l.Sets {
		name := l.Sets[i].Name
		if name == nil {
			continue
		}
		*name = n.owner(*name)
		n.owners[parsed(*name)] = true
		made.bytes += len(*name)
	}
	for i := range l.Sets {
		s := &l.Sets[i]
		if err := n.completeSet(s); err != nil {
			found.add(l.Positions[i].error(err))
		}
		for _, r := range s.ResourceRecords {
			made.bytes += len(rrset.Get(r.Value))
		}
		if err := made.check(); err != nil {
			found.add(l.Positions[i].error(err))
		}
		if found.stopped {
			return
		}
	}
}

// owner reads a name that ends in the zone's as absolute, as Route 53 does.
func (n listingNames) owner(written string) string {
	name := strings.TrimSpace(written)
	if name == "" || endsInZone(name, n.zone) {
		return written
	}
	full, _ := complete(name, n.origin) // there is an origin
	return full
}

func (n listingNames) completeSet(s *types.ResourceRecordSet) error {
	if a := s.AliasTarget; a != nil && parsed(rrset.Get(a.DNSName)) != noName {
		// An alias points only at this zone or at AWS, so a name in the file is not in doubt.
		name, err := n.target(strings.TrimSpace(*a.DNSName), Relative)
		if err != nil {
			return err
		}
		a.DNSName = &name
	}
	rrType := normalize.Type(s.Type)
	if len(shapes[rrType].targets) == 0 {
		return nil
	}
	for _, r := range s.ResourceRecords {
		if _, invalid := normalize.Value(rrType, rrset.Get(r.Value)); invalid != nil {
			continue
		}
		value, err := completeTargets(rrType, *r.Value, func(name string) (string, error) { return n.target(name, n.undotted) })
		if err != nil {
			return err
		}
		*r.Value = value
	}
	return nil
}

// target reads a name that a set points at. Route 53 needs no final dot there,
// so a name of several labels is relative only if the file has a set of that name.
func (n listingNames) target(name string, undotted Reading) (string, error) {
	switch {
	case endsInZone(name, n.zone):
		return name, nil
	case !isUndottedPath(name):
		return complete(name, n.origin)
	case !n.owners.hasRelative(name, n.origin):
		return name, nil
	case endsInTLD(name):
		return undotted.choose(name, n.origin)
	}
	return complete(name, n.origin)
}
