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
	findings, err = audit(zone, current, option.Collect[Option](nil))
	for _, finding := range findings {
		finding.Index = problem.NoIndex
	}
	return findings, err
}

// AuditDesired is [Audit] for record sets that are yet to be created. Use this when they
// come from a file or a program. A finding that would make [Diff] reject a record set has its
// Index in desired; the Index of a warning is -1. It takes [DefaultTTL] and [Limit], and
// rejects other options.
func AuditDesired(zone Zone, desired []types.ResourceRecordSet, opts ...Option) (findings Problems, err error) {
	cfg := option.Collect(opts)
	if unused := cfg.RejectOthers("AuditDesired", "DefaultTTL", "Limit"); len(unused) > 0 {
		return nil, publish(unused)
	}
	return audit(zone, desired, cfg)
}

func audit(zone Zone, sets []types.ResourceRecordSet, cfg *option.Config) (Problems, error) {
	empty, badZone := zone.list(nil)
	if len(badZone) > 0 {
		return nil, publish(badZone)
	}
	found := pipeline.Audit(empty.Details, sets, cfg)
	if found.StopsPlan() {
		return nil, publish(found.Where(func(p *problem.Problem) bool { return p.Severity == problem.StopsPlan }))
	}
	return publish(found), nil
}
