package changeset

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/problem"
)

// Audit returns what is wrong with a zone as it stands. Use this when current is all of a
// zone's record sets, as Route 53 lists them; for those of a file, use [AuditDesired].
//
// The findings are every problem and warning that a plan would raise if the record sets were
// new, such as one that a delegation hides or a CNAME to a missing name. Geolocation and CIDR
// record sets with no default are findings too.
//
// The error is [Problems], for an invalid zone name or the record sets of another zone.
func Audit(zone Zone, current []types.ResourceRecordSet) (findings Problems, err error) {
	listing, rejected := zone.list(current)
	rejected = append(rejected, match.CheckListing(listing)...)
	if len(rejected) > 0 {
		return nil, publish(rejected)
	}
	findings, err = AuditDesired(zone, current)
	for _, finding := range findings {
		finding.Index = problem.NoIndex
	}
	return findings, err
}

// AuditDesired is [Audit] for record sets that are yet to be created. Use this when they
// come from a file or a program. A finding that would make [Diff] reject a record set has its
// Index in desired; the Index of a warning is -1. Of the options, only [DefaultTTL] and
// [Limit] apply.
func AuditDesired(zone Zone, desired []types.ResourceRecordSet, opts ...Option) (findings Problems, err error) {
	empty, badZone := zone.list(nil)
	if len(badZone) > 0 {
		return nil, publish(badZone)
	}
	found := pipeline.Audit(empty.Details, desired, option.Collect(opts))
	if found.StopsPlan() {
		return nil, publish(found.Where(func(p *problem.Problem) bool { return p.Severity == problem.StopsPlan }))
	}
	return publish(found), nil
}
