package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/internal/text"
)

// Folder is a directory with a file for each zone.
type Folder struct {
	Path string
	// SkipInvalid leaves out a zone whose file cannot be used, instead of failing.
	SkipInvalid bool
}

// Propose plans every zone that has a file, in an order that is safe across the zones.
func (s Folder) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	folder, err := env.ReadDir(s.Path)
	if err != nil {
		return nil, err
	}
	if err := env.Account.ListAll(ctx); err != nil {
		return nil, err
	}
	all := env.Account.Directory.Zones()
	files, invalid := oneFilePerZone(folder.Match(all))
	desired := make([]live.DesiredZone, len(files))
	warnings := make([][]string, len(files))
	for i, entry := range files {
		desired[i] = live.DesiredZone{ID: entry.Zone.ID, Sets: func() ([]types.ResourceRecordSet, error) {
			file, err := entry.Load()
			if err != nil {
				return nil, err
			}
			warnings[i] = fileWarnings(file)
			return file.Sets, nil
		}}
	}

	p := &Proposal{Several: true}
	var unread []error
	for i, plan := range env.Account.Directory.Plan(ctx, desired) {
		entry := files[i]
		zone := Zone{ZonePlan: plan, Details: entry.Zone, Wording: inEntry(entry)}
		_, zone.ApexDiffers = otherNameServers(plan.Plan)
		p.Zones = append(p.Zones, zone)
		p.Warnings = slices.Concat(p.Warnings, warnings[i], env.lostValues(plan.Plan))
		switch {
		case entry.Err != nil:
			invalid = append(invalid, entry.Err)
		case errors.As(plan.Err, new(changeset.Problems)):
			invalid = append(invalid, zone.Wording.Explain(plan.Err))
		case plan.Err != nil:
			unread = append(unread, fmt.Errorf("%s: %w", zone.Label(), plan.Err))
		}
	}
	if len(invalid) > 0 && !s.SkipInvalid {
		invalid = append(invalid, errors.New("no zone was changed; to go on with the valid files and names, use -skip-invalid"))
		return nil, errors.Join(slices.Concat(unread, invalid)...)
	}
	if len(unread) > 0 {
		return nil, errors.Join(unread...)
	}

	notices := zonesWithoutFile(all, files)
	for _, line := range ErrorLines(errors.Join(invalid...)) {
		notices = append(notices, "Skipped: "+line)
	}
	p.Incomplete = len(invalid) > 0
	p.Summary = summarize(p.Zones, notices, env.Format)
	return p, nil
}

// oneFilePerZone returns the first file of each zone, and the errors of the other files.
func oneFilePerZone(folder recordfile.Folder) (files recordfile.Folder, errs []error) {
	hasFile := map[string]bool{}
	for _, entry := range folder {
		switch {
		case errors.Is(entry.Err, recordfile.ErrNoZone):
			errs = append(errs, fmt.Errorf("%w; to create it, run: %s", entry.Err, createCommand(entry.Zone)))
		case entry.Zone.ID == "" || hasFile[entry.Zone.ID]:
			errs = append(errs, entry.Err)
		default:
			hasFile[entry.Zone.ID] = true
			files = append(files, entry)
		}
	}
	return files, errs
}

// createCommand returns the AWS CLI command that creates a hosted zone.
func createCommand(zone changeset.Zone) string {
	command := "aws route53 create-hosted-zone --name " + text.ShellWord(strings.TrimSuffix(zone.Name, ".")) + ` --caller-reference "r53plan-$(date +%s)-$RANDOM"`
	if zone.Private {
		command += " --vpc VPCRegion=REGION,VPCId=VPC_ID"
	}
	return command
}

func zonesWithoutFile(all []changeset.Zone, files recordfile.Folder) []string {
	hasFile := map[string]bool{}
	for _, entry := range files {
		hasFile[entry.Zone.ID] = true
	}
	var lines []string
	for _, zone := range all {
		if !hasFile[zone.ID] {
			lines = append(lines, "No file, so left alone: "+Zone{Details: zone}.Label())
		}
	}
	return lines
}

// inEntry words the problems of a folder's file. It reads the file again if there is a
// problem, so that the record sets of a whole account need not stay in memory.
func inEntry(entry recordfile.Entry) Wording {
	wording := sync.OnceValue(func() Wording {
		file, _ := entry.Load() // Without the file, a problem only lacks its line.
		return inDesired(cmp.Or(file, new(recordfile.File)))
	})
	return func(p *changeset.Problem) string {
		line := wording()(p)
		if strings.HasPrefix(line, text.Escape(entry.Path)) {
			return line
		}
		return entry.Path + ": " + line
	}
}

// summarize counts the zones and their changes. It adds the notices, which zones wait for
// others, and the warnings of the zones that are not shown.
func summarize(zones []Zone, notices []string, format changeset.Format) string {
	var planned, changing, created, updated, deleted int
	for _, zone := range zones {
		if zone.Plan != nil {
			planned++
		}
		changing += min(zone.Plan.Len(), 1)
		for _, step := range zone.Plan.Steps() {
			switch {
			case step.Before == nil:
				created++
			case step.After == nil:
				deleted++
			default:
				updated++
			}
		}
		if last := zone.StageOf(zone.Plan.Len() - 1); last > 0 {
			notices = append(notices, fmt.Sprintf("Order: %s is finished in stage %d, once the stages before it are INSYNC.", zone.Label(), last+1))
		}
		if zone.IsUnchanged() {
			for _, line := range zone.Wording.Lines(zone.Plan.Warnings()) {
				notices = append(notices, "Warning: "+line)
			}
		}
	}
	all := text.Count(planned, "zone", "zones")
	summary := fmt.Sprintf("Changes in %d of %s: %d to create, %d to update, %d to delete.", changing, all, created, updated, deleted)
	if changing == 0 {
		summary = fmt.Sprintf("No changes in %s.", all)
	}
	if format == changeset.Markdown {
		summary = "**" + summary + "**"
	}
	return summary + "\n" + Block(notices, format)
}
