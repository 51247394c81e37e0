#pragma once
extern int lab_knobs[100], lab_tags[32];
#define K(n, d) (lab_knobs[n] ? lab_knobs[n] - 1 : (d))
