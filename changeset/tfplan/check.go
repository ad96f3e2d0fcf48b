package tfplan

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/script"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/takeover"
	"github.com/r53plan/r53plan/normalize"
)

// Check judges the plan in each of [Plan.ZoneIDs], and in the zones that it creates. A zone
// with no listing is judged from the plan's state, and gets no patch. Of the options, only
// [changeset.Allow] has an effect, with [changeset.DanglingAlias].
//
// The same plan can be checked again once the patches are sent, or some of them: what is
// already applied is judged as if it were not, so the script still covers it. The error is
// about a listing, never about a change.
func (p *Plan) Check(listings []Listing, opts ...changeset.Option) (*Report, error) {
	bound, err := p.bind(listings)
	if err != nil {
		return nil, err
	}
	m := model.New(p.source, bound)
	findings, err := risk.Judge(m, changeset.Allowance(option.Collect(opts).Allowed))
	if err != nil {
		return nil, err
	}
	rescue := takeover.Plan(m, findings)
	for _, n := range rescue.Untouched {
		findings = append(findings, risk.CheckStale(n)...)
	}
	findings = append(findings, risk.NotJudged(m, findings)...)

	secrets := findSecrets(m)
	report := &Report{
		Changed: len(model.Filter(p.source.Changes, (*planjson.Change).ChangesRecordSets)),
		Unread:  p.unreadZones(bound, listings, secrets), Incomplete: p.source.Incomplete, Targets: rescue.Targets,
	}
	for _, f := range findings {
		report.Findings = append(report.Findings, secrets.publish(f, inferencesOf(m, f), rescue.Left[f]))
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), slices.Compare(a.Addresses, b.Addresses))
	})
	if report.Verdict() >= AtRisk {
		for _, move := range takeover.Moves(m) {
			report.Moves = append(report.Moves, Move(move))
		}
	}
	if len(report.Targets) > 0 {
		for _, c := range model.Filter(p.source.Changes, (*planjson.Change).NeedsStateMove) {
			report.StateMoves = append(report.StateMoves, Move{c.MovedFrom, c.Address})
		}
	}
	for _, patch := range rescue.Patches {
		report.Patches = append(report.Patches, secrets.publishPatch(patch))
		report.scriptZones = append(report.scriptZones, patch.Zone.ID)
	}
	report.Script = script.Write(p.source, report.scriptZones, rescue.Remove, rescue.Import)
	if report.Script == "" { // which is the right script for every zone that was read
		for _, l := range model.Filter(bound, func(l model.Listing) bool { return l.Basis == model.Listed }) {
			report.scriptZones = append(report.scriptZones, l.Zone.ID)
		}
	}
	return report, nil
}

func (p *Plan) unreadZones(bound []model.Listing, given []Listing, s *secrets) []UnreadZone {
	errs := map[string]error{}
	for _, l := range given {
		errs[normalize.ZoneID(l.Zone.ID)] = l.Err
	}
	var unread []UnreadZone
	for _, l := range model.Filter(bound, func(l model.Listing) bool { return l.Basis == model.FromState }) {
		z := UnreadZone{ID: s.withoutZoneIDs(l.Zone.ID)}
		if err := errs[l.Zone.ID]; err != nil {
			z.Error = p.Conceal(err).Error()
		}
		unread = append(unread, z)
	}
	return unread
}

func inferencesOf(m *model.Model, f *risk.Finding) []string {
	var inferences []string
	for _, c := range f.Changes {
		inferences = append(inferences, m.Inferences[c]...)
	}
	slices.Sort(inferences)
	return slices.Compact(inferences)
}

func addressesOf(changes []*planjson.Change) []string {
	addresses := make([]string, len(changes))
	for i, c := range changes {
		addresses[i] = c.Address
	}
	return addresses
}
