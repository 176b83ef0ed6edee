// The discrete Ziggurat around 0, at one word a clock cycle. docs/internals/hardware.md describes the words and tables.
module offcenter_ziggurat #(
    parameter int RECTANGLE_BITS = 6,
    parameter int COLUMN_BITS = 7,
    parameter int POSITION_BITS = 10,
    parameter int DIGIT_BITS = 134,
    parameter int DIGITS = 1,  // with more, time shows the sample
    localparam int ADDRESS_BITS = $clog2(DIGITS) + COLUMN_BITS - 1
) (
    input logic clock,
    input logic reset,

    input  logic                                               random_valid,
    output logic                                               random_ready,
    input  logic [RECTANGLE_BITS+POSITION_BITS+DIGIT_BITS-1:0] random,

    output logic                      rectangles_read,
    output logic [RECTANGLE_BITS-1:0] rectangles_address,
    input  logic [ 3*COLUMN_BITS-1:0] rectangles_entry,

    output logic                    heights_read,
    output logic [ADDRESS_BITS-1:0] heights_address,
    input  logic [  DIGIT_BITS-1:0] heights_entry,

    output logic                   sample_valid,
    input  logic                   sample_ready,
    output logic [COLUMN_BITS-1:0] sample
);
  logic trial_ready;
  assign random_ready = trial_ready && !reset;

  // First the rectangle is read,
  logic word_valid;
  logic [POSITION_BITS-1:0] position;
  logic [DIGIT_BITS-1:0] word_digit;
  assign rectangles_read = trial_ready;
  assign rectangles_address = random[POSITION_BITS+DIGIT_BITS+:RECTANGLE_BITS];

  // and then the position is scaled to its width.
  logic trial_valid;
  logic [COLUMN_BITS+POSITION_BITS-1:0] product;
  logic [COLUMN_BITS-1:0] spare, inner;
  logic [DIGIT_BITS-1:0] digit;

  always_ff @(posedge clock) begin
    if (trial_ready) begin
      word_valid <= random_valid;
      {position, word_digit} <= random[POSITION_BITS+DIGIT_BITS-1:0];

      trial_valid <= word_valid;
      product <= position * rectangles_entry[2*COLUMN_BITS+:COLUMN_BITS];
      {inner, spare} <= rectangles_entry[2*COLUMN_BITS-1:0];
      digit <= word_digit;
    end
    if (reset) {word_valid, trial_valid} <= '0;
  end

  offcenter_height_test #(
      .COLUMN_BITS(COLUMN_BITS),
      .POSITION_BITS(POSITION_BITS),
      .DIGIT_BITS(DIGIT_BITS),
      .DIGITS(DIGITS)
  ) height_test (
      .*
  );
endmodule
