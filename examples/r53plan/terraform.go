package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/tfplan"
)

// terraformSource is a Terraform plan. That may span zones, so it is not loaded as the other
// sources are: see runTerraformPlan and runTerraformApply.
var terraformSource = source{
	name:  "-terraform",
	given: func(s *settings) bool { return s.terraform != "" },
}

// checkTerraform refuses the flags that a Terraform plan would disregard.
func checkTerraform(s *settings) error {
	switch {
	case s.terraform == "" && s.stateScript != "":
		return errors.New("-state-script needs -terraform")
	case s.terraform == "":
		return nil
	case s.save != "" || s.json || s.markdown || s.drift:
		return errors.New("-save, -json, -markdown and -drift cannot go with -terraform")
	}
	for _, f := range s.options {
		shapesBatches := strings.HasPrefix(f.name, "max-") || f.name == "comment" || f.name == "upsert"
		if !shapesBatches && !strings.HasPrefix(f.name, "allow-") {
			return fmt.Errorf("-%s cannot go with -terraform, whose plan says what changes", f.name)
		}
	}
	return nil
}

// A review is a Terraform plan that has been judged against its zones.
type review struct {
	plan   *tfplan.Plan
	report *tfplan.Report
	zones  map[string]listedZone // by ID; none if the command is offline
}

type listedZone struct {
	*connection
	snapshot *live.Snapshot
}

func runTerraformPlan(ctx context.Context, s *settings, c *console) (status, error) {
	r, err := reviewTerraform(ctx, s, c)
	if err != nil {
		return statusFailed, err
	}
	verdict := r.report.Verdict()
	if verdict == tfplan.Refused {
		return statusFailed, nil // the report says why
	}
	if s.stateScript != "" {
		err = writeScript(r.report.Script, s, c)
	}
	if verdict == tfplan.AtRisk {
		return statusFound, err
	}
	return statusDone, err
}

// reviewTerraform prints the report too.
func reviewTerraform(ctx context.Context, s *settings, c *console) (review, error) {
	plan, err := readInput(s.terraform, c.in, func(r io.Reader, name string) (*tfplan.Plan, error) {
		plan, err := tfplan.Read(r)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return plan, nil
	})
	if err != nil {
		return review{}, err
	}

	r := review{plan: plan}
	var listings []tfplan.Listing
	if s.current != "" {
		current, readErr := readSets([]string{s.current}, s.zone, s, c)
		listings, err = []tfplan.Listing{{Zone: s.offlineZone(), Sets: current.Sets}}, readErr
	} else {
		r.zones, err = listZones(ctx, plan, s, c)
	}
	if err != nil {
		return review{}, err
	}
	for _, z := range r.zones {
		listings = append(listings, tfplan.Listing{Zone: z.snapshot.Zone(), Sets: z.snapshot.Sets()})
	}
	slices.SortFunc(listings, func(a, b tfplan.Listing) int { return strings.Compare(a.Zone.ID, b.Zone.ID) })

	r.report, err = plan.Check(listings, s.options.values()...)
	if err != nil {
		return review{}, err
	}
	_, err = io.WriteString(c.out, r.report.String())
	return r, err
}

// listZones lists the zone that the command line names, or else each that the plan changes.
func listZones(ctx context.Context, plan *tfplan.Plan, s *settings, c *console) (map[string]listedZone, error) {
	ids := plan.ZoneIDs()
	if s.namesZone() {
		ids = []string{s.zoneID}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	a, err := loadAccount(ctx, s, c)
	if err != nil {
		return nil, err
	}
	zones := map[string]listedZone{}
	for _, id := range ids {
		z, err := listZone(ctx, a, id, s, c)
		if err != nil && s.namesZone() {
			return nil, plan.Conceal(err)
		}
		if err != nil {
			return nil, plan.Conceal(fmt.Errorf("listing the zone %s (if the plan spans accounts, take each zone by itself with -zone-id): %w", id, err))
		}
		zones[z.details.ID] = z
	}
	return zones, nil
}

func listZone(ctx context.Context, a account, id string, s *settings, c *console) (listedZone, error) {
	zone, err := a.open(ctx, id, s, c)
	if err != nil {
		return listedZone{}, err
	}
	snapshot, err := zone.Read(ctx)
	return listedZone{zone, snapshot}, err
}

// checkScriptFile lets -state-script replace only an empty file or an earlier script. A slip
// of the hand could otherwise hit the state itself.
func checkScriptFile(s *settings) error {
	if s.stateScript == "" {
		return nil
	}
	if s.undo != "" && resolve(s.undo) == resolve(s.stateScript) {
		return errors.New("-state-script and -undo name the same file")
	}
	info, err := os.Stat(s.stateScript)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("will not write to %s: it is not a regular file", s.stateScript)
	}
	old, err := os.ReadFile(s.stateScript)
	if len(old) > 0 && !bytes.HasPrefix(old, []byte(tfplan.ScriptStart)) {
		return fmt.Errorf("will not overwrite %s: it is not a script that -state-script wrote", s.stateScript)
	}
	return err
}

// writeScript prints the script if there is no -state-script.
func writeScript(script string, s *settings, c *console) error {
	if s.stateScript == "" {
		if script != "" {
			script = "\n" + script
		}
		_, err := io.WriteString(c.out, script)
		return err
	}
	path := resolve(s.stateScript)
	if err := replaceFile(path, []byte(script)); err != nil {
		return fmt.Errorf("cannot write the -state-script file: %w", err)
	}
	return os.Chmod(path, 0o700)
}
