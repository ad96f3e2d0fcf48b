package recordfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// completeRecords makes the targets in records absolute, and returns warnings.
func completeRecords(records []record, names zoneNames, known owners, found *faults) []*Error {
	var warnings []*Error
	var made tally
	for i := range records {
		r := &records[i]
		value, err := completeRecord(r, names, known)
		// Several hosts leave the dots off an SOA, whose names decide no answer.
		if r.rrType == types.RRTypeSoa && errors.Is(err, ErrAmbiguousName) {
			value, err = completeRecord(r, zoneNames{names.zone, Absolute}, known)
			if len(warnings) == 0 {
				warnings = append(warnings, r.position().error(errors.New("a name in the SOA has no final dot, and is read as if it had one")))
			}
		}
		r.value = value
		made.bytes += len(value)
		if fault := cmp.Or(err, made.check()); fault != nil {
			found.add(r.position().error(fault))
		}
		if found.stopped {
			break
		}
	}
	return warnings
}

func completeRecord(r *record, names zoneNames, known owners) (string, error) {
	return completeTargets(r.rrType, r.value, func(name string) (string, error) {
		target, err := names.target(name, r.origin, known)
		if err != nil {
			return "", err
		}
		return target, checkName(target)
	})
}

// undoCloudflare gives Cloudflare's automatic TTLs their number, and returns a
// warning for each file that has any, or has proxied records.
func undoCloudflare(records []record, sources []*source) []*Error {
	var warnings []*Error
	warned := map[*source]bool{}
	for i := range records {
		r := &records[i]
		if !r.source.cloudflare || r.ttl == nil || *r.ttl != 1 {
			continue
		}
		r.ttl = new(int64(cloudflareAutoTTL))
		if !warned[r.source] {
			warned[r.source] = true
			warnings = append(warnings, r.position().error(fmt.Errorf(
				`a TTL of 1 is Cloudflare's "automatic", and is read as %d throughout`, cloudflareAutoTTL)))
		}
	}
	for _, s := range sources {
		if s.proxiedAt > 0 {
			warnings = append(warnings, Position{s.name, s.proxiedAt}.error(errors.New(
				"records marked cf-proxied:true answer with Cloudflare's proxy today; Route 53 will give out the server behind it")))
		}
	}
	return warnings
}

// makeSets puts the records of each name and type in one set, wherever they are.
func makeSets(records []record) (*File, error) {
	groups, err := groupRecords(records)
	if err != nil {
		return nil, err
	}
	var fallback *int64 // for the records before the first TTL
	if soa := slices.IndexFunc(records, func(r record) bool { return r.rrType == types.RRTypeSoa }); soa >= 0 {
		fallback = new(soaMinimum(records[soa].value))
	}
	f := &File{Sets: make([]types.ResourceRecordSet, len(groups)), Positions: make([]Position, len(groups))}
	var mixed [][]*record
	for i, group := range groups {
		lowest, highest := ttlRange(group)
		f.Sets[i] = makeSet(group, cmp.Or(lowest, fallback))
		f.Positions[i] = group[0].position()
		if lowest != nil && *lowest != *highest {
			mixed = append(mixed, group)
		}
	}
	f.Warnings = warnOfMixedTTLs(mixed)
	return f, nil
}

func groupRecords(records []record) ([][]*record, error) {
	var groups [][]*record
	index := make(map[normalize.Key]int, min(len(records), maxSets))
	for i := range records {
		r := &records[i]
		key := normalize.Key{Name: r.owner.name, Type: r.rrType}
		at, seen := index[key]
		switch {
		case !seen && len(groups) == maxSets:
			return nil, r.position().error(errTooManySets)
		case !seen:
			index[key] = len(groups)
			*extend(&groups) = []*record{r}
		case r.rrType == types.RRTypeSoa && r.value == groups[at][0].value:
			// A zone transfer ends by repeating its SOA.
		default:
			groups[at] = append(groups[at], r)
		}
	}
	return groups, nil
}

// ttlRange returns nils if no record has a TTL.
func ttlRange(group []*record) (lowest, highest *int64) {
	for _, r := range group {
		if r.ttl == nil {
			continue
		}
		if lowest == nil || *r.ttl < *lowest {
			lowest = r.ttl
		}
		if highest == nil || *r.ttl > *highest {
			highest = r.ttl
		}
	}
	return lowest, highest
}

func makeSet(group []*record, ttl *int64) types.ResourceRecordSet {
	s := types.ResourceRecordSet{
		Name:            new(group[0].owner.text),
		Type:            group[0].rrType,
		ResourceRecords: make([]types.ResourceRecord, len(group)),
	}
	if ttl != nil {
		s.TTL = new(*ttl)
	}
	for i, r := range group {
		s.ResourceRecords[i].Value = new(r.value)
	}
	return s
}

// warnOfMixedTTLs says of each group that it takes its lowest TTL (RFC 2181, section 5.2).
func warnOfMixedTTLs(groups [][]*record) []*Error {
	var warnings []*Error
	for i, group := range groups {
		first := group[0]
		if i == maxFaults {
			return append(warnings, first.position().error(fmt.Errorf("%d more sets, from here on, take the lowest of their TTLs", len(groups)-i)))
		}
		lowest, highest := ttlRange(group)
		warnings = append(warnings, first.position().error(fmt.Errorf(
			"%s %s has TTLs from %d to %d; a set has one, and takes the lowest", first.owner.text, first.rrType, *lowest, *highest)))
	}
	return warnings
}
