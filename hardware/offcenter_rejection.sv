// Rejection from the uniform law on WIDTH integers around 0, at one word a clock cycle. docs/internals/hardware.md
// describes the words and the table.
module offcenter_rejection #(
    parameter int WIDTH = 89,
    parameter int COLUMN_BITS = 7,
    parameter int POSITION_BITS = 13,
    parameter int DIGIT_BITS = 134,
    parameter int DIGITS = 1,  // with more, time shows the sample
    localparam int ADDRESS_BITS = $clog2(DIGITS) + COLUMN_BITS - 1
) (
    input logic clock,
    input logic reset,

    input  logic                                random_valid,
    output logic                                random_ready,
    input  logic [POSITION_BITS+DIGIT_BITS-1:0] random,

    output logic                    heights_read,
    output logic [ADDRESS_BITS-1:0] heights_address,
    input  logic [  DIGIT_BITS-1:0] heights_entry,

    output logic                   sample_valid,
    input  logic                   sample_ready,
    output logic [COLUMN_BITS-1:0] sample
);
  localparam int PRODUCT_BITS = COLUMN_BITS + POSITION_BITS;

  // Shifts and adds, as synthesis would spend a DSP on `*`.
  function automatic logic [PRODUCT_BITS-1:0] times_width(input logic [POSITION_BITS-1:0] position);
    times_width = '0;
    for (int i = 0; i < COLUMN_BITS; i++) begin
      if (WIDTH[i]) times_width[i+:POSITION_BITS+1] = times_width[i+:POSITION_BITS+1] + {1'b0, position};
    end
  endfunction

  logic trial_valid, trial_ready;
  logic [PRODUCT_BITS-1:0] product;
  logic [DIGIT_BITS-1:0] digit;
  assign random_ready = trial_ready && !reset;

  always_ff @(posedge clock) begin
    if (trial_ready) begin
      trial_valid <= random_valid;
      product <= times_width(random[DIGIT_BITS+:POSITION_BITS]);
      digit <= random[DIGIT_BITS-1:0];
    end
    if (reset) trial_valid <= 1'b0;
  end

  offcenter_height_test #(
      .COLUMN_BITS(COLUMN_BITS),
      .POSITION_BITS(POSITION_BITS),
      .DIGIT_BITS(DIGIT_BITS),
      .DIGITS(DIGITS)
  ) height_test (
      .spare(COLUMN_BITS'((1 << POSITION_BITS) % WIDTH)),
      .inner(COLUMN_BITS'(0)),
      .*
  );
endmodule
