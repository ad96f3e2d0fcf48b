package awscli

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// An originNames completes the names of a JSON or YAML file that has an Origin.
// What it cannot parse it leaves as written, for the planner to report.
type originNames struct {
	zone     normalize.Name
	origin   string
	undotted names.Reading
	owners   names.Owners
}

// applyOrigin makes the names and the targets of the record sets absolute.
func (f *setsFile) applyOrigin(undotted names.Reading, errs *diag.Collector) {
	if errs.Stopped() {
		return
	}
	n := originNames{f.origin, f.origin.String(), undotted, make(names.Owners, len(f.sets))}
	var made limit.Tally
	for i := range f.sets {
		name := f.sets[i].Name
		if name == nil {
			continue
		}
		*name = n.owner(*name)
		n.owners[names.Parse(*name)] = true
		made.Bytes += len(*name)
	}
	for i := range f.sets {
		s := &f.sets[i]
		if err := n.completeSet(s); err != nil {
			errs.Add(f.positions[i].Wrap(err))
		}
		for _, r := range s.ResourceRecords {
			made.Bytes += len(rrset.Get(r.Value))
		}
		if err := made.Check(); err != nil {
			errs.Add(f.positions[i].Wrap(err))
		}
		if errs.Stopped() {
			return
		}
	}
}

// owner reads a name that ends in the zone's as absolute, as Route 53 does.
func (n originNames) owner(written string) string {
	name := strings.TrimSpace(written)
	if name == "" || names.EndsInZone(name, n.zone) {
		return written
	}
	full, _ := names.Complete(name, n.origin) // there is an origin
	return full
}

func (n originNames) completeSet(s *types.ResourceRecordSet) error {
	if a := s.AliasTarget; a != nil && names.Parse(rrset.Get(a.DNSName)) != names.None {
		// An alias points only at this zone or at AWS, so a name in the file is not in doubt.
		name, err := n.target(strings.TrimSpace(*a.DNSName), names.Relative)
		if err != nil {
			return err
		}
		a.DNSName = &name
	}
	rrType := normalize.Type(s.Type)
	for _, r := range s.ResourceRecords {
		if !names.HasHosts(rrType, rrset.Get(r.Value)) {
			continue
		}
		if _, invalid := normalize.Value(rrType, rrset.Get(r.Value)); invalid != nil {
			continue
		}
		value, err := names.CompleteHosts(rrType, *r.Value, func(name string) (string, error) { return n.target(name, n.undotted) })
		if err != nil {
			return err
		}
		*r.Value = value
	}
	return nil
}

// target reads a name that a record set points at. Route 53 needs no trailing dot there,
// so a name of several labels is relative only if the file has a record set there.
func (n originNames) target(name string, undotted names.Reading) (string, error) {
	switch {
	case names.EndsInZone(name, n.zone):
		return name, nil
	case !names.IsUndottedMultiLabel(name):
		return names.Complete(name, n.origin)
	case !n.owners.HasRelative(name, n.origin):
		return name, nil
	case names.EndsInTLD(name):
		return undotted.Choose(name, n.origin)
	}
	return names.Complete(name, n.origin)
}
