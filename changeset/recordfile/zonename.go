package recordfile

import "github.com/r53plan/r53plan/normalize"

// zoneNames makes the names of a zone file absolute. Each method takes a name in
// Route 53's notation and the origin where it stands, which may be empty.
type zoneNames struct {
	zone     normalize.Name // zero until the caller or the file gives it
	undotted Reading
}

// owner reads the name of a record. One that repeats the zone's name is more
// often a missing dot than meant.
func (n zoneNames) owner(name, origin string) (string, error) {
	if origin == "" || origin == root || !endsInZone(name, n.zone) {
		return complete(name, origin)
	}
	return n.undotted.choose(name, origin)
}

// soaOwner reads the name of an SOA, which can only be a zone's.
func (n zoneNames) soaOwner(name, origin string) (string, error) {
	if !isUndotted(name) {
		return complete(name, origin)
	}
	if origin == "" || parsed(name) == n.zone {
		return name + ".", nil
	}
	if isUndottedPath(name) && parsed(name+"."+origin) != n.zone {
		return name + ".", nil // another zone's
	}
	return complete(name, origin)
}

// origin reads the name that $ORIGIN or $INCLUDE gives. The one that leads the
// file may well be another zone's.
func (n zoneNames) origin(name, origin string, leading bool) (string, error) {
	switch {
	case !isUndotted(name):
	case origin == "" || parsed(name) == n.zone:
		return name + ".", nil
	case leading && n.undotted != Relative && endsInTLD(name) && !endsInZone(name, n.zone):
		return name + ".", nil
	}
	return n.owner(name, origin)
}

// target reads a name that a record points at.
func (n zoneNames) target(name, origin string, known owners) (string, error) {
	switch {
	case origin == "" || origin == root:
	case endsInZone(name, n.zone):
		return n.undotted.choose(name, origin)
	case !isUndottedPath(name) || known.hasRelative(name, origin):
	case endsInTLD(name) || n.undotted == Absolute:
		return n.undotted.choose(name, origin)
	}
	return complete(name, origin)
}

// checkName returns the error of an absolute name that Route 53 could not hold.
func checkName(name string) error {
	if name == root {
		return nil
	}
	_, err := normalize.ParseName(name)
	return err
}
