package changeset

import (
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
)

func judge(view *zone.View, wanted match.Result, cfg *option.Config) (schedule.Schedule, problem.List) {
	return schedule.Schedule{}, pipeline.Judge(view, wanted, cfg)
}

func makePlan(listing *zone.Listing, wanted match.Result, cfg *option.Config) (*Plan, error) {
	planned, problems := pipeline.Plan(listing, wanted, cfg, pipeline.Sending{Rejected: cfg.Refused, KeepUnits: cfg.KeepUnits})
	if planned == nil {
		return nil, publish(problems)
	}
	return (*Plan)(planned), nil
}
