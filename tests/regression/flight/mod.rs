//! Tests of flight.
