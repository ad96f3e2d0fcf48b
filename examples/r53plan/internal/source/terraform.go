package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/tfplan"
	"github.com/r53plan/r53plan/examples/r53plan/internal/outfile"
)

// Terraform is the output of "terraform show -json". It prints its own report, and proposes
// the changes that are at risk if Terraform makes them.
type Terraform struct {
	Path string
	// ZoneIDs has each -zone-id.
	ZoneIDs []string
	// StateScript is the file of -state-script, or empty.
	StateScript string
	// ReportOnly is set by plan, which proposes nothing. Offline and JSON need it.
	ReportOnly    bool
	Offline, JSON bool
}

// Propose judges the Terraform plan, and plans for every zone before anything is sent to any.
func (s Terraform) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	oldScript, err := outfile.Read(s.StateScript)
	if err != nil {
		return nil, err
	}
	plan, err := readInput(env, s.Path, readTerraform)
	if err != nil {
		return nil, err
	}
	plan, listings, snapshots, err := s.readZones(ctx, plan, env)
	if err != nil {
		return nil, err
	}
	report, err := plan.Check(listings, env.Options...)
	if err != nil {
		return nil, err
	}
	if err := s.print(report, env); err != nil {
		return nil, err
	}
	if err := report.CheckOverwrite(oldScript); err != nil {
		return nil, fmt.Errorf("will not overwrite %s: %w", s.StateScript, err)
	}
	atRisk := report.Verdict() == tfplan.AtRisk
	switch {
	case report.Verdict() == tfplan.Refused:
		return nil, errors.New("nothing was applied: fix what Route 53 would reject, and make the Terraform plan again")
	case s.ReportOnly && s.StateScript != "":
		return &Proposal{AtRisk: atRisk}, s.writeScript(report, env)
	case s.ReportOnly:
		return &Proposal{AtRisk: atRisk}, nil
	}

	p := &Proposal{Several: true, Incomplete: report.Left(), Conceal: plan.Conceal}
	for _, patch := range report.Patches {
		changes, err := snapshots[patch.Zone.ID].Patch(ctx, patch.Changes)
		if err != nil {
			return nil, errors.Join(Wording(InNoFile).Explain(plan.Conceal(err)),
				errors.New("nothing was applied; if the zone has changed, make the Terraform plan again"))
		}
		zone := newZone(patch.Zone, changes, InNoFile)
		if patch.Sensitive {
			zone.Redacted = patch.String()
		}
		p.Zones = append(p.Zones, zone)
	}
	p.BeforeSend = func() error { return s.writeScript(report, env) }
	p.AfterSuccess = s.nextSteps(report)
	p.AfterFailure = []string{"Do not run the script, or Terraform, until this command has succeeded or has been undone."}
	return p, nil
}

func readTerraform(r io.Reader, name string) (*tfplan.Plan, error) {
	plan, err := tfplan.Read(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return plan, nil
}

// readZones reads the zones that the command line names, and keeps the plan to them, or
// else each zone that the plan changes. The snapshots are by zone ID.
func (s Terraform) readZones(ctx context.Context, plan *tfplan.Plan, env *Env) (*tfplan.Plan, []tfplan.Listing, map[string]*live.Snapshot, error) {
	if env.Current != "" {
		current, err := env.ReadFiles(env.Zone.Name, env.Current)
		return plan, []tfplan.Listing{{Zone: env.Zone, Sets: current.Sets}}, nil, err
	}
	ids := s.ZoneIDs
	if len(ids) == 0 && env.Zone.Name != "" {
		_, found, err := env.Account.Open(ctx, env.Zone)
		if err != nil {
			return nil, nil, nil, plan.Conceal(err)
		}
		ids = []string{found.ID}
	}
	if len(ids) > 0 {
		plan = plan.Only(ids...)
	} else {
		ids = plan.ZoneIDs()
	}
	if s.Offline {
		return plan, nil, nil, nil
	}

	// The report needs the zones' protections, which only a new handle reads at once.
	if err := env.Account.Connect(ctx); err != nil {
		return nil, nil, nil, err
	}
	var listings []tfplan.Listing
	snapshots := map[string]*live.Snapshot{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		snapshot, err := env.Account.Read(ctx, changeset.Zone{ID: id, Name: env.Zone.Name})
		switch {
		case err == nil:
			snapshots[snapshot.Zone().ID] = snapshot
			listings = append(listings, tfplan.Listing{Zone: snapshot.Zone(), Sets: snapshot.Sets()})
		case ctx.Err() == nil && len(plan.Only(id).ZoneIDs()) > 0:
			listings = append(listings, tfplan.Listing{Zone: changeset.Zone{ID: id}, Err: err})
		default:
			return nil, nil, nil, plan.Conceal(fmt.Errorf("reading the zone %s: %w", id, err))
		}
	}
	return plan, listings, snapshots, nil
}

func (s Terraform) print(report *tfplan.Report, env *Env) error {
	if s.JSON {
		encoder := json.NewEncoder(env.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	page := report.String()
	if env.Format == changeset.Markdown {
		page = report.Markdown()
	}
	_, err := io.WriteString(env.Stdout, page)
	return err
}

// writeScript prints the script if there is no -state-script.
func (s Terraform) writeScript(report *tfplan.Report, env *Env) error {
	switch {
	case s.StateScript == "" && report.Script == "":
		return nil
	case s.StateScript == "":
		_, err := io.WriteString(env.Stdout, "\n"+report.Script)
		return err
	}
	if err := outfile.Replace(s.StateScript, []byte(report.Script), 0o700); err != nil {
		return fmt.Errorf("cannot write the -state-script file: %w", err)
	}
	return nil
}

func (s Terraform) nextSteps(report *tfplan.Report) []string {
	var lines []string
	if report.Script != "" {
		lines = append(lines,
			"Now run "+cmp.Or(s.StateScript, "the script above")+" in the configuration's directory, and then let Terraform apply the imports and the rest.",
			"The saved Terraform plan is now stale: do not apply it, but make it again.")
	}
	if report.Left() {
		lines = append(lines, "Some names are still at risk, and are left to Terraform. The report says why.")
	}
	if lines == nil {
		return []string{"Nothing is at risk, so all is left to Terraform."}
	}
	return lines
}
