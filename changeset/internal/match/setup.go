package match

import (
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// checkSetup finds what is wrong with the options and the listing as a whole.
func checkSetup(l *zone.Listing, cfg *option.Config) problem.List {
	var found problem.List
	if !cfg.Limits.Valid() {
		found = append(found, problem.RejectPlan(rule.Option,
			"limits %+v must be positive, and at most Route 53's %d elements and %d characters", cfg.Limits, option.MaxElements, option.MaxChars))
	}
	if n := utf8.RuneCountInString(cfg.Comment); n > option.MaxComment {
		found = append(found, problem.RejectPlan(rule.LimitComment, "the comment has %d characters; the limit is %d", n, option.MaxComment))
	}
	if !text.XML(cfg.Comment) {
		found = append(found, problem.RejectPlan(rule.LimitComment, "the comment is not valid UTF-8 or holds a control character"))
	}
	return append(found, CheckListing(l)...)
}

// CheckListing rejects a listing whose SOA and NS are at another name. Taken for a
// subdomain, the real apex would lose its protection.
func CheckListing(l *zone.Listing) problem.List {
	if len(l.SOAs()) == 0 || l.Apex == (normalize.Name{}) || l.Find(normalize.Key{Name: l.Apex, Type: types.RRTypeSoa}) != zone.None {
		return nil
	}
	for _, i := range l.SOAs() {
		name := l.Key(i).Name
		if l.Find(normalize.Key{Name: name, Type: types.RRTypeNs}) != zone.None {
			return problem.List{problem.RejectPlan(rule.ZoneName, "the current record sets are those of the zone %s, not %s", name, l.Apex)}
		}
	}
	return nil
}
