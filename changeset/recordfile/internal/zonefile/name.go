package zonefile

import (
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/normalize"
)

// A resolver makes the names of a zone file absolute. Each method takes a name in
// Route 53's notation and the origin where it stands, which may be empty.
type resolver struct {
	zone     normalize.Name // zero until the caller or the file gives it
	undotted names.Reading
}

// owner reads the name of a record. One that repeats the zone's name is more
// often a missing dot than meant.
func (n resolver) owner(name, origin string) (string, error) {
	if origin == "" || origin == names.Root || !names.EndsInZone(name, n.zone) {
		return names.Complete(name, origin)
	}
	return n.undotted.Choose(name, origin)
}

// soaOwner reads the name of an SOA, which can only be a zone's.
func (n resolver) soaOwner(name, origin string) (string, error) {
	if !names.IsUndotted(name) {
		return names.Complete(name, origin)
	}
	if origin == "" || names.Parse(name) == n.zone {
		return name + ".", nil
	}
	if names.IsUndottedMultiLabel(name) && names.Parse(name+"."+origin) != n.zone {
		return name + ".", nil // another zone's
	}
	return names.Complete(name, origin)
}

// origin reads the name that $ORIGIN or $INCLUDE gives. The one that leads the
// file may well be another zone's.
func (n resolver) origin(name, origin string, leading bool) (string, error) {
	switch {
	case !names.IsUndotted(name):
	case origin == "" || names.Parse(name) == n.zone:
		return name + ".", nil
	case leading && n.undotted != names.Relative && names.EndsInTLD(name) && !names.EndsInZone(name, n.zone):
		return name + ".", nil
	}
	return n.owner(name, origin)
}

// target reads a name that a record points at.
func (n resolver) target(name, origin string, known names.Owners) (string, error) {
	switch {
	case origin == "" || origin == names.Root:
	case names.EndsInZone(name, n.zone):
		return n.undotted.Choose(name, origin)
	case !names.IsUndottedMultiLabel(name) || known.HasRelative(name, origin):
	case names.EndsInTLD(name) || n.undotted == names.Absolute:
		return n.undotted.Choose(name, origin)
	}
	return names.Complete(name, origin)
}

// checkName returns the error of an absolute name that Route 53 could not hold.
func checkName(name string) error {
	if name == names.Root {
		return nil
	}
	_, err := normalize.ParseName(name)
	return err
}
