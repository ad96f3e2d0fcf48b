package plan

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
)

// InStages returns p with its batches cut so that each is in one stage, and the stage of
// each. A name that has no stage is left out, with its warnings.
func (p *Plan) InStages(stages map[normalize.Name]int) (staged *Plan, ofBatch []int) {
	type stagedStep struct {
		stage int
		step
	}
	var steps []stagedStep
	leftOut := map[normalize.Name]bool{}
	for _, s := range p.steps {
		name := s.key().Name
		if stage, sent := stages[name]; sent {
			steps = append(steps, stagedStep{stage, s})
		} else {
			leftOut[name] = true
		}
	}
	slices.SortStableFunc(steps, func(a, b stagedStep) int { return cmp.Compare(a.stage, b.stage) })

	staged = p.WithoutWarnings(func(w *problem.Problem) bool { return leftOut[w.Key.Name] }).withoutSteps()
	for i, s := range steps {
		if i == 0 || s.stage != steps[i-1].stage || s.batch != steps[i-1].batch {
			ofBatch = append(ofBatch, s.stage)
		}
		s.batch = int32(len(ofBatch) - 1)
		staged.steps = append(staged.steps, s.step)
	}
	return staged, ofBatch
}

// WithoutWarnings returns p without the warnings for which drop returns true.
func (p *Plan) WithoutWarnings(drop func(*problem.Problem) bool) *Plan {
	out := *p
	out.warnings = p.warnings.Where(func(w *problem.Problem) bool { return !drop(w) })
	return &out
}
