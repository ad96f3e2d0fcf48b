package live

import (
	"context"
	"errors"
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/preview"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/normalize"
)

// Preview says what [Zone.Sync] will or may do once the drafts' unknown values are known, and
// sends nothing. Only a Terraform provider needs it. For a zone that does not exist yet, use
// [changeset.NewPreview].
//
// On a handle from [Coordinator.Zone], it announces the record sets that the drafts would add.
// An edit that releases one of their names then waits for them.
func (z *Zone) Preview(ctx context.Context, scope Scope, drafts []changeset.Draft, opts ...changeset.Option) (made *changeset.Preview, err error) {
	if !scope.valid {
		return nil, errNoScope
	}
	cfg := scope.narrow(z.config.settings(opts))
	done := z.queue.Announce(drafts, cfg.Keys)
	defer func() { done(err) }()
	s, err := z.snapshot(ctx, scope.names(knownSets(drafts)), forReview)
	if err != nil {
		return nil, err
	}
	return s.preview(ctx, drafts, cfg)
}

// Preview is [Zone.Preview] for the snapshot's scope, which must hold the drafts' names as
// far as they are known. Only a Terraform provider needs it.
func (s *Snapshot) Preview(ctx context.Context, drafts []changeset.Draft, opts ...changeset.Option) (*changeset.Preview, error) {
	cfg := s.z.config.settings(opts)
	done := s.z.queue.Announce(drafts, cfg.Keys)
	made, err := s.preview(ctx, drafts, cfg)
	done(err)
	return made, err
}

func (s *Snapshot) preview(ctx context.Context, drafts []changeset.Draft, cfg option.Config) (*changeset.Preview, error) {
	if outside := s.outOfScope(knownSets(drafts)); outside != nil {
		return nil, outside
	}
	cfg.Within = s.scope
	var made *preview.Preview
	var problems problem.List
	err := s.read.Plan(ctx, s.z.config.sending.Aliases, func(listing *zone.Listing) (*plan.Plan, problem.List) {
		made, problems = preview.New(listing, preview.ZoneUnknowns{}, preview.CopyDrafts(drafts), &cfg)
		return nil, problems
	})
	if err != nil {
		return nil, err
	}
	if made == nil {
		return nil, apply.Publish(problems)
	}
	return (*changeset.Preview)(made), nil
}

// knownSets returns the drafts' record sets, with no name where it is unknown.
func knownSets(drafts []changeset.Draft) []types.ResourceRecordSet {
	known := make([]types.ResourceRecordSet, len(drafts))
	for i, d := range drafts {
		known[i] = d.Set
		if d.Unknown&changeset.FieldName != 0 {
			known[i].Name = nil
		}
	}
	return known
}

// Resolve is [changeset.Preview.Resolve] on this snapshot: it returns the plan that a preview
// has become, and sends nothing. Only a Terraform provider needs it.
//
// The plan has the preview's scope and options, so the snapshot may hold more names than that
// scope. It must hold the desired names, and those that lose record sets.
func (s *Snapshot) Resolve(ctx context.Context, previewed *changeset.Preview, desired []types.ResourceRecordSet, opts ...changeset.Option) (*changeset.Plan, error) {
	if previewed == nil {
		return nil, errors.New("the preview is nil")
	}
	outside := s.outOfScope(desired)
	for _, o := range previewed.Outcomes() {
		if o.Index < 0 && o.Effect == changeset.Delete && s.scope != nil && !s.scope[o.Key.Name] {
			outside = append(outside, notRead(o.Key, -1))
		}
	}
	if outside != nil {
		return nil, outside
	}
	p := (*preview.Preview)(previewed)
	return s.plan(ctx, func(listing *zone.Listing) (*plan.Plan, problem.List) {
		cfg := p.Options(desired)
		s.adapt(cfg, opts)
		return p.Resolve(listing, desired, cfg)
	})
}

// adapt adds to a preview's options those of the handle, if it lacks them, and those of the
// call. It narrows them to the snapshot's scope.
func (s *Snapshot) adapt(cfg *option.Config, call []changeset.Option) {
	if !cfg.OfHandle {
		byKeys, keys := cfg.ByKeys, cfg.Keys
		option.Apply(cfg, s.z.config.planOptions)
		if byKeys {
			cfg.Keys = keys
		}
	}
	option.Apply(cfg, call)
	switch {
	case s.scope == nil:
	case cfg.Within == nil:
		cfg.Within = s.scope
	default:
		maps.DeleteFunc(cfg.Within, func(name normalize.Name, _ bool) bool { return !s.scope[name] })
	}
}
