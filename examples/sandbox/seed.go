package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/normalize"
)

// A seedZone is a hosted zone that the sandbox starts with.
type seedZone struct {
	changeset.Zone
	sets []types.ResourceRecordSet
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readSeed returns at least one zone, each with an ID.
func (s settings) readSeed() ([]seedZone, error) {
	if isFolder(s.seed) {
		return readFolder(s.seed)
	}
	var sets []types.ResourceRecordSet
	if s.seed != "" {
		var err error
		sets, err = recordfile.ReadFile(s.seed, recordfile.AllowInclude(), recordfile.Origin(s.zone))
		if err != nil {
			return nil, err
		}
	}
	zone := changeset.Zone{
		Name: cmp.Or(s.zone, soaOwner(sets), "example.com"),
		ID:   cmp.Or(normalize.ZoneID(s.zoneID), generatedID(0)),
	}
	return []seedZone{{zone, sets}}, nil
}

func soaOwner(sets []types.ResourceRecordSet) string {
	i := slices.IndexFunc(sets, func(set types.ResourceRecordSet) bool { return set.Type == types.RRTypeSoa })
	if i < 0 {
		return ""
	}
	return aws.ToString(sets[i].Name)
}

func readFolder(dir string) ([]seedZone, error) {
	folder, err := recordfile.ReadDir(dir, recordfile.AllowInclude())
	if err != nil {
		return nil, err
	}
	var zones []seedZone
	var errs []error
	for _, entry := range folder.Offline() {
		file, err := entry.Load()
		if err != nil {
			errs = append(errs, err)
			continue
		}
		zones = append(zones, seedZone{entry.Zone, file.Sets})
	}
	assignIDs(zones)
	return zones, errors.Join(errs...)
}

// assignIDs gives each zone the ID that its file shows, if that is free, or else a new one.
func assignIDs(zones []seedZone) {
	taken := map[string]bool{"": true}
	var unassigned []*seedZone
	for i := range zones {
		z := &zones[i]
		z.ID = cmp.Or(z.ID, z.idInAliases())
		if taken[z.ID] {
			unassigned = append(unassigned, z)
		}
		taken[z.ID] = true
	}
	next := 0
	for _, z := range unassigned {
		for taken[generatedID(next)] {
			next++
		}
		z.ID = generatedID(next)
		next++
	}
}

func generatedID(n int) string { return fmt.Sprintf("Z%07dEXAMPLE", n) }

// idInAliases returns the zone's own ID as an alias within the zone gives it, or "".
func (z seedZone) idInAliases() string {
	for _, set := range z.sets {
		if a := set.AliasTarget; a != nil && a.HostedZoneId != nil && z.holds(aws.ToString(a.DNSName)) {
			return normalize.ZoneID(*a.HostedZoneId)
		}
	}
	return ""
}

// holds reports whether an alias's target is a name of the zone, and not an AWS service's.
func (z seedZone) holds(target string) bool {
	apex, _ := normalize.ParseName(z.Name) // the server rejects an invalid one
	name, err := normalize.ParseName(target)
	_, isService := normalize.AliasZoneID(target)
	return err == nil && name.In(apex) && !isService
}

// create adds the zone to the server. It fills in the aliases' zone IDs, which a YAML file
// leaves out and Route 53 always lists.
func (z seedZone) create(server *route53test.Server) error {
	for _, set := range z.sets {
		if a := set.AliasTarget; a != nil && a.HostedZoneId == nil {
			serviceID, _ := normalize.AliasZoneID(aws.ToString(a.DNSName))
			a.HostedZoneId = new(cmp.Or(serviceID, z.ID))
		}
	}
	if err := server.CreateZoneWithID(z.ID, z.Name, z.sets...); err != nil {
		return fmt.Errorf("zone %s: %w", z.Name, err)
	}
	if z.Private {
		return server.MakePrivate(z.ID)
	}
	return nil
}
