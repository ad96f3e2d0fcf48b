package live

import (
	"context"
	"errors"
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/normalize"
)

// Preview is [Zone.Sync] for drafts: it reads the scope, and changes nothing. For a
// zone that does not exist yet, use [changeset.NewPreview].
//
// On a handle from [Coordinator.Zone], it announces the sets that the drafts would add.
// An edit that gives up one of their names then waits for them.
func (z *Zone) Preview(ctx context.Context, scope Scope, drafts []changeset.Draft, opts ...changeset.Option) (*changeset.Preview, error) {
	if !scope.valid {
		return nil, errNoScope
	}
	cfg := scope.narrow(z.settings(opts))
	return z.announcing(drafts, cfg.Keys, func() (*changeset.Preview, error) {
		s, err := z.read(ctx, scope.names(knownSets(drafts)))
		if err != nil {
			return nil, err
		}
		return s.preview(ctx, drafts, cfg)
	})
}

// Preview is [changeset.NewPreview] for the snapshot's scope, which must hold the
// drafts' names as far as they are known. It announces them as [Zone.Preview] does.
func (s *Snapshot) Preview(ctx context.Context, drafts []changeset.Draft, opts ...changeset.Option) (*changeset.Preview, error) {
	cfg := s.z.settings(opts)
	return s.z.announcing(drafts, cfg.Keys, func() (*changeset.Preview, error) { return s.preview(ctx, drafts, cfg) })
}

func (s *Snapshot) preview(ctx context.Context, drafts []changeset.Draft, cfg option.Config) (*changeset.Preview, error) {
	known := knownSets(drafts)
	if outside := s.outOfScope(known); outside != nil {
		return nil, outside
	}
	if err := s.fetchTargets(ctx, known); err != nil {
		return nil, err
	}
	cfg.Within = s.scope
	for {
		preview, refusal := changeset.NewPreview(changeset.DraftZone{Zone: s.Zone()}, s.sets, drafts, asOption(cfg))
		if !s.doubtsDetails(problemsOf(refusal)) {
			return preview, refusal
		}
		if _, err := s.refreshDetails(ctx); err != nil {
			return nil, err
		}
	}
}

// knownSets returns the drafts' sets, with no name where it is unknown.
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

// Resolve is [changeset.Preview.Resolve] on this snapshot, and reads as Plan does. The
// plan has the preview's scope and options, so the snapshot may hold more names than that
// scope, or the whole zone. It must hold the desired ones, and those that lose sets.
func (s *Snapshot) Resolve(ctx context.Context, preview *changeset.Preview, desired []types.ResourceRecordSet, opts ...changeset.Option) (*changeset.Plan, error) {
	if preview == nil {
		return nil, errors.New("the preview is nil")
	}
	outside := s.outOfScope(desired)
	for _, o := range preview.Outcomes() {
		if o.Index < 0 && o.Effect == changeset.Delete && s.scope != nil && !s.scope[o.Key.Name] {
			outside = append(outside, notRead(o.Key, -1))
		}
	}
	if outside != nil {
		return nil, outside
	}
	here := changeset.Option(option.New(func(cfg *option.Config) { s.adapt(cfg, opts) }))
	return s.planFully(ctx, desired, func() (*changeset.Plan, error) { return preview.Resolve(s.Zone(), s.sets, desired, here) })
}

// adapt adds to a preview's options those of the handle, if it lacks them, and those of
// the call, and narrows them to the snapshot's scope.
func (s *Snapshot) adapt(cfg *option.Config, call []changeset.Option) {
	if !cfg.OfHandle {
		byKeys, keys := cfg.ByKeys, cfg.Keys
		option.Apply(cfg, s.z.planOptions)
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
