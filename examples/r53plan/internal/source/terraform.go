package source

import (
	"bytes"
	"cmp"
	"context"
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
	if err := s.checkScriptFile(); err != nil {
		return nil, err
	}
	plan, err := readInput(env, s.Path, readTerraform)
	if err != nil {
		return nil, err
	}
	listings, snapshots, err := s.readZones(ctx, plan, env)
	if err != nil {
		return nil, plan.Conceal(err)
	}
	report, err := plan.Check(listings, env.Options...)
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(env.Stdout, report.String()); err != nil {
		return nil, err
	}
	switch {
	case report.Verdict() == tfplan.Refused:
		return nil, errors.New("nothing was applied: fix what Route 53 would reject, and make the Terraform plan again")
	case s.ReportOnly && s.StateScript != "":
		return &Proposal{AtRisk: report.Verdict() == tfplan.AtRisk}, s.writeScript(report, env)
	case s.ReportOnly:
		return &Proposal{AtRisk: report.Verdict() == tfplan.AtRisk}, nil
	}

	p := &Proposal{Several: true}
	p.Incomplete = slices.ContainsFunc(report.Findings, func(f tfplan.Finding) bool { return f.Left != "" })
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
	p.Conceal = plan.Conceal
	p.BeforeSend = func() error { return s.writeScript(report, env) }
	p.AfterSuccess = s.nextSteps(report, p.Incomplete)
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

// readZones reads the zones that the command line names, or else each that the plan changes.
// The snapshots are by zone ID, and there are none offline.
func (s Terraform) readZones(ctx context.Context, plan *tfplan.Plan, env *Env) ([]tfplan.Listing, map[string]*live.Snapshot, error) {
	if env.Current != "" {
		current, err := env.ReadFiles(env.Zone.Name, env.Current)
		return []tfplan.Listing{{Zone: env.Zone, Sets: current.Sets}}, nil, err
	}
	ids := s.ZoneIDs
	switch {
	case s.Offline:
		return nil, nil, nil
	case !env.NamesZone():
		ids = plan.ZoneIDs()
	case len(ids) == 0:
		ids = []string{""} // The zone is found by its name.
	}
	var listings []tfplan.Listing
	snapshots := map[string]*live.Snapshot{}
	for _, id := range ids {
		snapshot, err := env.Account.Read(ctx, changeset.Zone{ID: id, Name: env.Zone.Name, Private: env.Zone.Private})
		if err != nil {
			return nil, nil, fmt.Errorf("reading the zone %s: %w", cmp.Or(id, env.Zone.Name), err)
		}
		snapshots[snapshot.Zone().ID] = snapshot
		listings = append(listings, tfplan.Listing{Zone: snapshot.Zone(), Sets: snapshot.Sets()})
	}
	return listings, snapshots, nil
}

// checkScriptFile lets -state-script replace only an empty file or an earlier script. A typo
// could otherwise overwrite the state itself.
func (s Terraform) checkScriptFile() error {
	old, err := outfile.Read(s.StateScript)
	if len(old) > 0 && !bytes.HasPrefix(old, []byte(tfplan.ScriptStart)) {
		return fmt.Errorf("will not overwrite %s: it is not a script that -state-script wrote", s.StateScript)
	}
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

func (s Terraform) nextSteps(report *tfplan.Report, incomplete bool) []string {
	var lines []string
	if report.Script != "" {
		lines = append(lines,
			"Now run "+cmp.Or(s.StateScript, "the script above")+" in the configuration's directory, and then let Terraform apply the rest.",
			"The saved Terraform plan is now stale: do not apply it, but make it again.")
	}
	if incomplete {
		lines = append(lines, "Some names are still at risk, and are left to Terraform. The report says why.")
	}
	if lines == nil {
		return []string{"Nothing is at risk, so all is left to Terraform."}
	}
	return lines
}
