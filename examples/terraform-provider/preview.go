package main

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// preview rejects, at plan time, what no apply could make valid. Terraform plans again just
// before it applies a resource, and that preview tells the coordinator what is coming.
func (a *account) preview(ctx context.Context, diags *diag.Diagnostics, prior, planned model, drafts []changeset.Draft) {
	const summary = "Cannot plan the record sets"
	preview, err := a.newPreview(ctx, prior, planned, drafts)
	if err != nil {
		report(diags, summary, err)
		return
	}
	apex, warnings := splitApexWarnings(preview.Warnings())
	if len(apex) > 0 {
		report(diags, summary, apex)
	}
	warn(diags, slices.DeleteFunc(warnings, dependsOnOthers))
}

func (a *account) newPreview(ctx context.Context, prior, planned model, drafts []changeset.Draft) (*changeset.Preview, error) {
	if planned.ZoneID.IsUnknown() {
		zone := changeset.DraftZone{UnknownName: true, UnknownID: true}
		return changeset.NewPreview(zone, nil, drafts, append(slices.Clip(a.planOptions), changeset.ExpectOthers())...)
	}
	e, apex, err := a.newEdit(ctx, planned.zone(), prior.holdings()[planned.zone()], planned.Records)
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(apex.rejected, checkDualstack(e))
	if len(problems) > 0 {
		return nil, problems
	}
	return a.coordinator.Zone(e.zoneID).Preview(ctx, e.scope(), drafts, changeset.ExpectOthers(), allowDualstackRemoval())
}

// dependsOnOthers reports whether another resource's change could lift a warning. A
// provider sees one resource at a time, so it cannot tell whether a record set belongs to
// another resource of this run. The apply reports the warnings that still hold.
func dependsOnOthers(w *changeset.Problem) bool {
	return w.Blocked || len(w.Related) > 0 || w.Rule == rule.AnswerNoDefault || w.Rule == rule.OpenLoops
}

func (e edit) scope() live.Scope { return live.Owned(normalize.Keys(e.owned)...) }
