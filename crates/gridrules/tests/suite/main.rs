//! Tests of the public interface, in one binary to keep builds short.

mod batch;
mod board_text;
mod boards;
mod common;
mod contract;
mod faults;
mod formats;
mod guideline;
mod input;
mod kernels;
mod layers;
mod limits;
mod model;
mod modern;
mod notation;
mod outside;
mod own_games;
mod pair;
mod placements;
mod published;
mod research;
mod search_aids;
mod shown;
mod specs;
mod typed;
mod vectors;
