package live

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Held returns the record sets that a resource has after a [Zone.Sync] from before to desired,
// however far that got. Only a Terraform provider needs it, to save its state after an error.
// It returns those of desired that are applied, and then those of before that are still to
// be changed or removed, each as it was given.
//
// A record set that a batch of [Unknown] status creates or removes counts as held, so that it
// is not orphaned, unless someone else's was seen there. The next [Zone.Refresh] corrects it.
func (r *Result) Held(before, desired []types.ResourceRecordSet) []types.ResourceRecordSet {
	if r == nil || r.Plan == nil {
		return slices.Clone(before)
	}
	holdings := r.holdings()
	skipped := map[normalize.Name]bool{}
	for _, p := range r.Plan.Skipped() {
		skipped[p.Key.Name] = true
	}
	holdingOf := func(key normalize.Key) holding {
		h, hasStep := holdings[key]
		if !hasStep && skipped[key.Name] {
			return holdsBefore
		}
		return h
	}

	var held []types.ResourceRecordSet
	for _, set := range desired {
		if key, err := normalize.KeyOf(set); err == nil && holdingOf(key) == holdsDesired {
			held = append(held, set)
		}
	}
	for _, set := range before {
		if key, err := normalize.KeyOf(set); err == nil && holdingOf(key) == holdsBefore {
			held = append(held, set)
		}
	}
	return held
}

// A holding says which of its record sets a resource has at a key.
type holding uint8

const (
	holdsDesired holding = iota
	holdsBefore
	holdsNothing
)

// holdings returns the holding of each key that the plan changes or holds back. A key has
// several steps if the call planned several times, and the last that took effect counts.
func (r *Result) holdings() map[normalize.Key]holding {
	foreign := map[normalize.Key]bool{}
	for _, key := range r.foreign {
		foreign[key] = true
	}
	holdings := map[normalize.Key]holding{}
	for _, w := range r.Plan.Warnings() {
		if w.Rule == rule.ApexValues {
			holdings[w.Key] = holdsBefore
		}
	}
	for step := range inner(r.Plan).Steps {
		status, creates := r.status(step.Batch), step.Sets[zone.Before] == nil
		earlier, hasEarlier := holdings[step.Key]
		switch {
		case status == Applied, status == Unknown && creates && !foreign[step.Key]:
			holdings[step.Key] = holdsDesired
		case hasEarlier && earlier == holdsDesired:
		case creates:
			holdings[step.Key] = holdsNothing
		default:
			holdings[step.Key] = holdsBefore
		}
	}
	return holdings
}
