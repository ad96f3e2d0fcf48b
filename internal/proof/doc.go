// Package proof holds the property tests that turn the strict zone on the planner.
// Their model of names, meanings and DNS answers is their own.
package proof
