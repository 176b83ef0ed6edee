// A baseline: Box and Muller's pair of normals from each word, rounded to integers. This is not the discrete
// Gaussian. docs/internals/hardware.md gives the distance, and describes the words and tables.
module offcenter_box_muller #(
    parameter int SAMPLE_BITS = 6  // the radius has one integer bit fewer
) (
    input logic clock,
    input logic reset,

    input  logic        random_valid,
    output logic        random_ready,
    input  logic [57:0] random,

    output logic        radii_read,
    output logic [ 9:0] radii_address,
    input  logic [34:0] radii_entry,

    output logic        angles_read,
    output logic [ 9:0] angles_address,
    input  logic [33:0] angles_entry,

    output logic                     sample_valid,
    input  logic                     sample_ready,
    output logic [2*SAMPLE_BITS-1:0] sample
);
  function automatic logic [4:0] leading_zeros(input logic [30:0] bits);
    leading_zeros = 5'd31;
    for (int i = 0; i < 31; i++) if (bits[i]) leading_zeros = 5'(30 - i);
  endfunction

  // From a size in halves, rounded down, to the nearest integer with a sign.
  function automatic logic [SAMPLE_BITS-1:0] rounded(input logic [SAMPLE_BITS-1:0] halves, input logic negative);
    rounded = ((halves >> 1) ^ {SAMPLE_BITS{negative}}) + SAMPLE_BITS'(halves[0] != negative);
  endfunction

  // A name ends in the number of its stage. The signs are independent of all else, but must keep to their word.
  logic [5:1] valid;
  logic [1:0] signs_1, signs_2, signs_3, signs_4, signs_5;
  logic [9:0] angle_1, angle_2, fraction_1, fraction_2;
  logic [20:0] base_3, radius_4;
  logic [16:0] cosine_4, sine_4;
  // verilator lint_off UNUSEDSIGNAL
  logic [23:0] rise_3;
  logic [37:0] x_5, y_5;
  // verilator lint_on UNUSEDSIGNAL

  logic advance;
  assign advance = !sample_valid || sample_ready;
  assign random_ready = advance && !reset;
  assign radii_read = advance;
  assign angles_read = advance;
  assign angles_address = angle_2;

  always_ff @(posedge clock) begin
    if (advance) begin
      {sample_valid, valid} <= {valid, random_valid};
      {signs_5, signs_4, signs_3, signs_2, signs_1} <= {signs_4, signs_3, signs_2, signs_1, random[57:56]};
      {angle_2, angle_1} <= {angle_1, random[55:46]};
      {fraction_2, fraction_1} <= {fraction_1, random[9:0]};

      // The uniform comes as a floating-point number, so that nothing has to be shifted.
      radii_address <= {random[45], leading_zeros(random[44:14]), random[13:10]};

      base_3 <= radii_entry[34:14];
      rise_3 <= radii_entry[13:0] * fraction_2;

      radius_4 <= base_3 + 21'(rise_3[23:10]);
      {sine_4, cosine_4} <= angles_entry;

      x_5 <= radius_4 * cosine_4;
      y_5 <= radius_4 * sine_4;

      sample <= {rounded(y_5[37-:SAMPLE_BITS], signs_5[1]), rounded(x_5[37-:SAMPLE_BITS], signs_5[0])};
    end
    if (reset) {sample_valid, valid} <= '0;
  end
endmodule
