package zonefile

import (
	"cmp"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/normalize"
)

// completeRecords makes the targets in records absolute, and returns warnings.
func completeRecords(records []record, n resolver, known names.Owners, errs *diag.Collector) []*diag.Error {
	var warnings []*diag.Error
	var made limit.Tally
	for i := 0; i < len(records) && !errs.Stopped(); i++ {
		r := &records[i]
		value, err := completeRecord(r, n, known)
		// Several hosts leave the dots off an SOA, whose names do not affect resolution.
		if r.rrType == types.RRTypeSoa && errors.Is(err, names.ErrAmbiguous) {
			value, err = completeRecord(r, resolver{n.zone, names.Absolute}, known)
			if len(warnings) == 0 {
				warnings = append(warnings, r.position().Wrap(errors.New("a name in the SOA has no trailing dot, and is read as if it had one")))
			}
		}
		r.value = value
		made.Bytes += len(value)
		if failure := cmp.Or(err, made.Check()); failure != nil {
			errs.Add(r.position().Wrap(failure))
		}
	}
	return warnings
}

func completeRecord(r *record, n resolver, known names.Owners) (string, error) {
	return names.CompleteHosts(r.rrType, r.value, func(name string) (string, error) {
		target, err := n.target(name, r.origin, known)
		if err != nil {
			return "", err
		}
		return target, checkName(target)
	})
}

// applyCloudflareRules gives Cloudflare's automatic TTLs their number, and returns a
// warning for each file that has any, or has proxied records.
func applyCloudflareRules(records []record, sources []*source) []*diag.Error {
	var warnings []*diag.Error
	warned := map[*source]bool{}
	for i := range records {
		r := &records[i]
		if !r.source.cloudflare || r.ttl == nil || *r.ttl != 1 {
			continue
		}
		r.ttl = new(int64(cloudflareAutoTTL))
		if !warned[r.source] {
			warned[r.source] = true
			warnings = append(warnings, r.position().Errorf(
				`a TTL of 1 is Cloudflare's "automatic", and is read as %d throughout`, cloudflareAutoTTL))
		}
	}
	for _, s := range sources {
		if s.proxiedAt > 0 {
			warnings = append(warnings, diag.Position{File: s.name, Line: s.proxiedAt}.Wrap(errors.New(
				"records marked cf-proxied:true resolve to Cloudflare's proxy today; Route 53 will give out the server behind it")))
		}
	}
	return warnings
}

// makeSets puts the records of each name and type in one record set, wherever they are.
func makeSets(records []record) content.Records {
	groups, err := groupRecords(records)
	if err != nil {
		return content.Records{Errors: []*diag.Error{err}}
	}
	var fallback *int64 // for the records before the first TTL
	if soa := slices.IndexFunc(records, func(r record) bool { return r.rrType == types.RRTypeSoa }); soa >= 0 {
		fallback = new(soaMinimum(records[soa].value))
	}
	f := content.Records{Sets: make([]types.ResourceRecordSet, len(groups)), Positions: make([]diag.Position, len(groups))}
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
	return f
}

func groupRecords(records []record) ([][]*record, *diag.Error) {
	var groups [][]*record
	index := make(map[normalize.Key]int, min(len(records), limit.Sets))
	for i := range records {
		r := &records[i]
		key := normalize.Key{Name: r.owner.name, Type: r.rrType}
		at, seen := index[key]
		switch {
		case !seen && len(groups) == limit.Sets:
			return nil, r.position().Wrap(limit.ErrSets)
		case !seen:
			index[key] = len(groups)
			*content.Extend(&groups) = []*record{r}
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
func warnOfMixedTTLs(groups [][]*record) []*diag.Error {
	var warnings []*diag.Error
	for i, group := range groups {
		first := group[0]
		if i == diag.MaxErrors {
			return append(warnings, first.position().Errorf("%d more record sets, from here on, take the lowest of their TTLs", len(groups)-i))
		}
		lowest, highest := ttlRange(group)
		warnings = append(warnings, first.position().Errorf(
			"%s %s has TTLs from %d to %d; a record set has one, and takes the lowest", first.owner.text, first.rrType, *lowest, *highest))
	}
	return warnings
}
