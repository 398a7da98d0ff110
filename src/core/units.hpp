// Constants in nm, ps, kJ/mol, amu, e, K and bar (CODATA 2018).
#pragma once

namespace tessera {

inline constexpr double kBoltzmann = 0.00831446261815324;
inline constexpr double kCoulombConstant = 138.935457644;
inline constexpr double kBarPerEnergyDensity = 16.6053906717;    // 1 kJ/mol/nm^3
inline constexpr double kSiDensityPerAmuDensity = 1.6605390666;  // 1 amu/nm^3 in kg/m^3
inline constexpr double kEnergyPerElectronvolt = 96.48533212;
inline constexpr double kDebyesPerDipole = 48.0320471;  // 1 e nm

}  // namespace tessera
