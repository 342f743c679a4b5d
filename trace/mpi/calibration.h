/* What the calibration benchmark prints for `rankscape calibrate`. It goes through the launcher's standard output,
 * since rank 0 may share no file system with the command. Each line holds the mark, then one of:
 *
 *   network NETWORK MEMBERS EAGER_BYTES        NETWORK is "within" or "between"
 *   row NETWORK SUBJECT BYTES NANOSECONDS...   SUBJECT is "messages" or a collective, as in a machine file
 *   running PERCENT                            how much of some time the least lucky rank had its core
 *   end RANKS
 *
 * Its one argument is how many milliseconds to spend on each network. */
#pragma once

#define RS_CALIBRATION_MARK "rankscape-calibration: "
